#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "array/core/array.hpp"
#include "base/file.hpp"

namespace pinion {

/// A file for a decoder. It may be a pipe, which is cheapest if it is read from start to end.
class InputFile {
public:
    explicit InputFile(const std::string& path);

    /// Works as `read_some` does, but may throw an Error.
    using Stream = std::function<std::size_t(void* destination, std::size_t count)>;

    /// A pipe of the bytes that `stream` gives, which are `most` at most.
    explicit InputFile(Stream stream, std::string path = {}, std::optional<std::size_t> most = {});

    const std::string& path() const { return path_; }

    /// The first 256 bytes, or all of a shorter file. Looking at them reads nothing.
    std::string_view head() const { return std::string_view(start_).substr(0, head_size); }

    /// Gives how many bytes it read, which is fewer than `count` only at the end or on a failure.
    std::size_t read_some(void* destination, std::size_t count) noexcept;
    void read(void* destination, std::size_t count);

    std::size_t position() const { return position_; }
    bool is_pipe() const { return !size_; }
    /// Never true of a pipe.
    bool is_at_end() const { return position_ == size_; }

    /// A pipe goes only forwards, unless `allow_seeking` came first.
    void seek(std::size_t position);

    /// Takes a pipe into memory, within the file limit. Nothing may have been read.
    void allow_seeking();

    /// Known after `allow_seeking`.
    std::size_t size() const { return size_.value(); }

    /// All that is unread, which must be within the file limit.
    std::string rest();

    /// Fails if fewer bytes are known to remain, so that a lying header allocates nothing.
    void expect(std::size_t count) const;

    /// The error for a read that came up short.
    Error read_error() const;

private:
    static constexpr std::size_t head_size = 256;

    std::string path_;
    /// Null if the bytes come from `stream_`.
    File file_;
    Stream stream_;
    /// The first bytes. The stream stands after them, or at `position_` if that is further on.
    std::string start_;
    std::size_t position_ = 0;
    /// Unknown for a pipe.
    std::optional<std::size_t> size_;
    std::optional<std::size_t> most_;
    std::optional<Error> failure_;
};

/// As in `damaged PNG: cause`.
Error damaged_file(std::string_view format, std::string_view cause);

/// The bytes of an array that a file describes; an error if they pass the file limit.
std::size_t decoded_bytes(DType type, const Shape& shape);

/// Holds all the arrays of one file within that limit.
class DecodedTotal {
public:
    void add(DType type, const Shape& shape);

private:
    std::size_t bytes_ = 0;
};

/// Checks a page from a user, for whom -1 is the last.
std::int64_t resolve_page(std::int64_t page, std::int64_t count);

/// Gives what `read` gives. Its errors get the file's name put before them.
template <class Read>
auto naming_file(const std::string& path, const Read& read) {
    try {
        return read();
    } catch (const Error& error) {
        throw error.within(fmt::format("couldn't read \"{}\"", path));
    }
}

/// Gives what `decode` makes of the file.
template <class Decode>
auto decode_file(const std::string& path, const Decode& decode) {
    InputFile file(path);
    return naming_file(path, [&] { return decode(file); });
}

}  // namespace pinion
