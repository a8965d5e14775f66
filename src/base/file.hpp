#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

#include "base/error.hpp"

namespace pinion {

struct FileCloser {
    void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, FileCloser>;

/// The error for a failed call that set errno, such as `couldn't open "x": no such file`.
Error file_error(std::string_view action, const std::string& path);

File open_for_reading(const std::string& path);

/// All the bytes of a file.
std::string read_file(const std::string& path);

/// A file whose bytes wait in a draft until they are whole. They then go where opening the path
/// for writing would put them.
///
/// If nothing could tell the draft from the older file but its bytes, it takes that one's place in
/// one step. Otherwise, as for a pipe or a file with two names, it is copied in.
class AtomicFile {
public:
    /// A named draft is for a library that opens files by itself. A killed process leaves it
    /// behind.
    enum class Draft : std::uint8_t { nameless, named };

    explicit AtomicFile(std::string path, Draft draft = Draft::nameless);
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;
    /// Without a commit, removes what was written and leaves any older file as it was.
    ~AtomicFile();

    /// The draft, which can always seek and be read back.
    std::FILE* stream() const { return draft_.get(); }
    /// Of a named draft. Whoever opens it must keep the same file, and close it before the commit.
    const std::string& draft_path() const { return draft_path_; }
    void write(std::string_view bytes);
    void commit();

private:
    void check(bool succeeded) const;
    bool start_draft(const std::string& folder, Draft draft);
    bool put_draft_in_place();
    void copy_draft();

    /// As the caller gave it, for messages.
    std::string path_;
    /// Where the path's links lead.
    std::string target_;
    File draft_;
    /// Empty while the draft has no name, so that a killed process leaves nothing behind.
    std::string draft_path_;
    bool is_beside_target_ = false;
};

}  // namespace pinion
