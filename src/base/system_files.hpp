#pragma once

// The calls on files that are particular to an operating system.
//
// A path is a std::string: the system's own bytes on Linux and macOS, and UTF-8 on Windows, whose
// calls take UTF-16. A call that gives null or false has set `errno`.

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

/// For writing and reading. The file goes with its last user, unless `name_file` comes first.
/// Only some systems have such files.
std::FILE* create_nameless_file(const std::string& folder);

/// For a file of `create_nameless_file`. Fails with EEXIST if the name is taken.
bool name_file(std::FILE* file, const std::string& path);

/// For writing and reading, in the folder for temporary files. The file goes with its last user.
std::FILE* create_scratch_file();

/// For writing. Where the system can tell, a file keeps its bytes if there is no room for `bytes`.
std::FILE* open_emptied_file(const std::string& path, std::uint64_t bytes);

/// The absolute path of what `path` leads to, which need not exist.
std::string follow_links(const std::string& path);

/// False for a folder, and for a file that is read-only, even to a user who may write anything.
/// True if nothing has the name.
bool may_write(const std::string& path);

/// Nothing for a pipe or a device.
std::optional<std::uint64_t> regular_file_size(std::FILE* file);

bool seek_file(std::FILE* file, std::uint64_t position);

/// Gives `successor` the owner and permissions of any file at `path`, and tells whether
/// `replace_file` would then change nothing about that file but its bytes.
bool prepare_successor(std::FILE* successor, const std::string& path);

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
