#include "io/input_file.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "runtime/settings.hpp"

namespace pinion {
namespace {

constexpr std::size_t head_size = 256;

std::size_t file_limit() {
    return static_cast<std::size_t>(settings().file_limit);
}

Error over_limit(std::string_view what) {
    return Error({"LIMIT", "SIZE"},
                 "{} is over the limit of {} bytes, which \"pinion::configure -filelimit\" sets",
                 what, file_limit());
}

}  // namespace

InputFile::InputFile(const std::string& path) : file_(open_for_reading(path)), head_(head_size, 0) {
    head_.resize(std::fread(head_.data(), 1, head_size, file_.get()));
    if (std::ferror(file_.get()) != 0) {
        throw file_error("read", path);
    }
    if (head_.empty()) {
        throw Error({"FILE", "EMPTY"}, "couldn't read \"{}\": the file is empty", path);
    }
    struct stat status {};
    if (fstat(fileno(file_.get()), &status) == 0 && S_ISREG(status.st_mode)) {
        size_ = status.st_size;
    }
}

std::size_t InputFile::read_some(void* destination, std::size_t count) noexcept {
    char* const bytes = static_cast<char*>(destination);
    std::size_t done = position_ < head_.size() ? head_.copy(bytes, count, position_) : 0;
    if (done < count) {
        done += std::fread(bytes + done, 1, count - done, file_.get());
        if (failure_ == 0 && std::ferror(file_.get()) != 0) {
            failure_ = errno;
        }
    }
    position_ += done;
    return done;
}

void InputFile::read(void* destination, std::size_t count) {
    if (read_some(destination, count) < count) {
        throw read_error();
    }
}

std::string InputFile::rest() {
    constexpr std::size_t block = 1 << 16;
    std::string bytes;
    const std::size_t expected = size_ > position_ ? *size_ - position_ : 0;
    if (expected > file_limit()) {
        throw over_limit("the file");
    }
    bytes.reserve(expected + block);
    for (std::size_t count = block; count == block;) {
        const std::size_t start = bytes.size();
        bytes.resize(start + block);
        count = read_some(&bytes[start], block);
        bytes.resize(start + count);
        if (bytes.size() > file_limit()) {
            throw over_limit("the file");
        }
    }
    if (failure_ != 0) {
        throw read_error();
    }
    return bytes;
}

void InputFile::expect(std::size_t count) const {
    if (size_ && *size_ < position_ + count) {
        throw read_error();
    }
}

Error InputFile::read_error() const {
    if (failure_ != 0) {
        return Error({"FILE", "ACCESS"}, "{}", std::strerror(failure_));
    }
    return Error({"FILE", "DAMAGED"}, "the file ends before its data does");
}

std::size_t decoded_bytes(DType type, const Shape& shape) {
    if (shape.contains(0)) {
        return 0;
    }
    std::size_t bytes = size_of(type);
    for (const std::int64_t extent : shape) {
        if (__builtin_mul_overflow(bytes, extent, &bytes) || bytes > file_limit()) {
            throw over_limit(fmt::format("a {} array of {}", describe(shape), name_of(type)));
        }
    }
    return bytes;
}

}  // namespace pinion
