#pragma once

// The calls on files that are particular to an operating system.
//
// A path is a std::string: the system's own bytes on Linux, and UTF-8 on Windows, whose calls take
// UTF-16. A call that gives null or false has set `errno`.

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace pinion {

inline std::filesystem::path system_path(std::string_view path) {
    return std::u8string(path.begin(), path.end());
}

inline std::string path_string(const std::filesystem::path& path) {
    const std::u8string bytes = path.u8string();
    return {bytes.begin(), bytes.end()};
}

std::FILE* open_existing_file(const std::string& path);

/// For writing and reading. Fails with EEXIST if the name is taken.
std::FILE* create_new_file(const std::string& path);

/// Nothing for a pipe or a device.
std::optional<std::uint64_t> regular_file_size(std::FILE* file);

bool seek_file(std::FILE* file, std::uint64_t position);

/// With `replace_file`, keeps a private file private: gives the successor of `path` its
/// permissions.
void inherit_permissions(std::FILE* successor, const std::string& path);

/// Gives the file at `successor` the name `path`, in the place of any file that has it.
bool replace_file(const std::string& successor, const std::string& path);

/// Another name for a folder, without blanks or quotes, which is good while this lives.
class FolderAlias {
public:
    /// Throws `PINION FILE` if there can be none.
    explicit FolderAlias(const std::string& folder);
    FolderAlias(const FolderAlias&) = delete;
    FolderAlias& operator=(const FolderAlias&) = delete;
    ~FolderAlias();

    const std::string& name() const { return name_; }

private:
    std::string name_;
};

}  // namespace pinion
