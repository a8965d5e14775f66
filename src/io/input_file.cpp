#include "io/input_file.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "base/system_files.hpp"
#include "runtime/settings.hpp"

namespace pinion {
namespace {

std::size_t file_limit() {
    return static_cast<std::size_t>(settings().file_limit);
}

Error system_failure() {
    return Error({"FILE", "ACCESS"}, "{}", std::strerror(errno));
}

Error over_limit(std::string_view what) {
    return Error({"LIMIT", "SIZE"},
                 "{} is over the limit of {} bytes, which \"pinion::configure -filelimit\" sets",
                 what, file_limit());
}

}  // namespace

InputFile::InputFile(const std::string& path)
    : path_(path), file_(open_for_reading(path)), start_(head_size, 0) {
    start_.resize(std::fread(start_.data(), 1, head_size, file_.get()));
    if (std::ferror(file_.get()) != 0) {
        throw file_error("read", path);
    }
    if (start_.empty()) {
        throw Error({"FILE", "EMPTY"}, "couldn't read \"{}\": the file is empty", path);
    }
    size_ = most_ = regular_file_size(file_.get());
}

InputFile::InputFile(Stream stream, std::string path, std::optional<std::size_t> most)
    : path_(std::move(path)), stream_(std::move(stream)), start_(head_size, 0), most_(most) {
    start_.resize(stream_(start_.data(), head_size));
}

std::size_t InputFile::read_some(void* destination, std::size_t count) noexcept {
    char* const bytes = static_cast<char*>(destination);
    std::size_t done = position_ < start_.size() ? start_.copy(bytes, count, position_) : 0;
    if (done < count && !file_) {
        try {
            done += stream_(bytes + done, count - done);
        } catch (const Error& error) {
            failure_ = error;
        }
    } else if (done < count) {
        done += std::fread(bytes + done, 1, count - done, file_.get());
        if (!failure_ && std::ferror(file_.get()) != 0) {
            failure_ = system_failure();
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

void InputFile::seek(std::size_t position) {
    if (!size_) {
        std::array<char, 4096> ignored{};
        while (position_ < position) {
            read(ignored.data(), std::min(ignored.size(), position - position_));
        }
        return;
    }
    if (position > *size_) {
        throw read_error();
    }
    const std::size_t from = std::max(position_, start_.size());
    const std::size_t to = std::max(position, start_.size());
    if (to != from && !seek_file(file_.get(), to)) {
        failure_ = system_failure();
        throw read_error();
    }
    position_ = position;
}

void InputFile::allow_seeking() {
    if (!size_) {
        start_ = rest();
        size_ = most_ = start_.size();
        position_ = 0;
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
    if (failure_) {
        throw read_error();
    }
    return bytes;
}

void InputFile::expect(std::size_t count) const {
    if (most_ && (count > *most_ || position_ > *most_ - count)) {
        throw read_error();
    }
}

Error InputFile::read_error() const {
    return failure_.value_or(Error({"FILE", "DAMAGED"}, "the file ends before its data does"));
}

Error damaged_file(std::string_view format, std::string_view cause) {
    return Error({"FILE", "DAMAGED"}, "damaged {}: {}", format, cause);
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

void DecodedTotal::add(DType type, const Shape& shape) {
    bytes_ += decoded_bytes(type, shape);
    if (bytes_ > file_limit()) {
        throw over_limit("all that the file holds");
    }
}

std::int64_t resolve_page(std::int64_t page, std::int64_t count) {
    if (page < -count || page >= count) {
        throw Error({"VALUE", "INDEX"}, "bad page \"{}\": the file has {} page{}", page, count,
                    count == 1 ? "" : "s");
    }
    return page < 0 ? page + count : page;
}

}  // namespace pinion
