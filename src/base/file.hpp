#pragma once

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

/// A file that is written under a temporary name, and takes its own only when it is whole.
class AtomicFile {
public:
    explicit AtomicFile(std::string path);
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;
    /// Without a commit, removes what was written and leaves any older file as it was.
    ~AtomicFile();

    std::FILE* stream() const { return file_.get(); }
    void write(std::string_view bytes);
    void commit();

private:
    std::string path_;
    std::string temporary_path_;
    File file_;
};

}  // namespace pinion
