#include "base/file.hpp"

#include <sys/stat.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstring>

#include "base/system.hpp"

namespace pinion {

Error file_error(std::string_view action, const std::string& path) {
    const int cause = errno;
    return Error({"FILE", cause == ENOENT ? "MISSING" : "ACCESS"}, "couldn't {} \"{}\": {}", action,
                 path, std::strerror(cause));
}

File open_for_reading(const std::string& path) {
    File file(std::fopen(path.c_str(), "rb"));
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
    const std::string folder = path_.substr(0, path_.rfind('/') + 1);
    // Another machine that shares the folder may have a process of the same number.
    do {
        temporary_path_ = fmt::format("{}.pinion-{}-{}.part", folder, process_id(), serial++);
        file_.reset(std::fopen(temporary_path_.c_str(), "w+bx"));
    } while (!file_ && errno == EEXIST);
    if (!file_) {
        throw file_error("write", path_);
    }
    // A private file stays private when it is replaced.
    struct stat older {};
    if (stat(path_.c_str(), &older) == 0 && S_ISREG(older.st_mode)) {
        fchmod(fileno(file_.get()), older.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
    }
}

AtomicFile::~AtomicFile() {
    file_.reset();
    if (!temporary_path_.empty()) {
        std::remove(temporary_path_.c_str());
    }
}

void AtomicFile::write(std::string_view bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) {
        throw file_error("write", path_);
    }
}

void AtomicFile::commit() {
    if (std::ferror(file_.get()) != 0 || std::fclose(file_.release()) != 0 ||
        std::rename(temporary_path_.c_str(), path_.c_str()) != 0) {
        throw file_error("write", path_);
    }
    temporary_path_.clear();
}

}  // namespace pinion
