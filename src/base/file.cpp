#include "base/file.hpp"

#include <array>
#include <atomic>
#include <cerrno>
#include <cstring>

#include "base/system.hpp"
#include "base/system_files.hpp"

namespace pinion {

Error file_error(std::string_view action, const std::string& path) {
    const int cause = errno;
    return Error({"FILE", cause == ENOENT ? "MISSING" : "ACCESS"}, "couldn't {} \"{}\": {}", action,
                 path, std::strerror(cause));
}

File open_for_reading(const std::string& path) {
    File file(open_existing_file(path));
    if (!file) {
        throw file_error("open", path);
    }
    return file;
}

std::string read_file(const std::string& path) {
    const File file = open_for_reading(path);
    std::string bytes;
    std::array<char, 1 << 16> block{};
    while (const std::size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
        bytes.append(block.data(), count);
    }
    if (std::ferror(file.get()) != 0) {
        throw file_error("read", path);
    }
    return bytes;
}

AtomicFile::AtomicFile(std::string path) : path_(std::move(path)) {
    static std::atomic<unsigned> serial = 0;
    const std::string folder = path_string(system_path(path_).remove_filename());
    // Another machine that shares the folder may have a process of the same number.
    do {
        temporary_path_ = fmt::format("{}.pinion-{}-{}.part", folder, process_id(), serial++);
        file_.reset(create_new_file(temporary_path_));
    } while (!file_ && errno == EEXIST);
    if (!file_) {
        throw file_error("write", path_);
    }
    inherit_permissions(file_.get(), path_);
}

AtomicFile::~AtomicFile() {
    file_.reset();
    if (!temporary_path_.empty()) {
        std::error_code ignored;
        std::filesystem::remove(system_path(temporary_path_), ignored);
    }
}

void AtomicFile::write(std::string_view bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) {
        throw file_error("write", path_);
    }
}

void AtomicFile::commit() {
    if (std::ferror(file_.get()) != 0 || std::fclose(file_.release()) != 0 ||
        !replace_file(temporary_path_, path_)) {
        throw file_error("write", path_);
    }
    temporary_path_.clear();
}

}  // namespace pinion
