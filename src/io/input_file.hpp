#pragma once

#include <string>
#include <string_view>

#include "array/array.hpp"
#include "base/file.hpp"

namespace pinion {

/// A file that a decoder reads from start to end, so it may be a pipe.
class InputFile {
public:
    explicit InputFile(const std::string& path);

    /// The first 256 bytes, or all of a shorter file. Looking at them reads nothing.
    std::string_view head() const { return head_; }

    /// Gives how many bytes it read, which is fewer than `count` only at the end or on a failure.
    std::size_t read_some(void* destination, std::size_t count) noexcept;
    void read(void* destination, std::size_t count);

    /// All that is unread, which must be within the file limit.
    std::string rest();

    /// Fails if fewer bytes are known to remain, so that a lying header allocates nothing.
    void expect(std::size_t count) const;

    /// The error for a read that came up short.
    Error read_error() const;

private:
    File file_;
    std::string head_;
    std::size_t position_ = 0;
    /// Known only for a regular file.
    std::optional<std::size_t> size_;
    int failure_ = 0;
};

/// The bytes of an array that a file describes; an error if they pass the file limit.
std::size_t decoded_bytes(DType type, const Shape& shape);

/// Gives what `decode` makes of the file. Its errors get the file's name put before them.
template <class Decode>
Array decode_file(const std::string& path, const Decode& decode) {
    InputFile file(path);
    try {
        return decode(file);
    } catch (const Error& error) {
        throw error.within(fmt::format("couldn't read \"{}\"", path));
    }
}

}  // namespace pinion
