#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include "io/input_file.hpp"
#include "io/samples.hpp"
#include "io/scan/numbers.hpp"

namespace pinion {

/// The numbers and text at fixed places in a binary header.
struct Fields {
    /// The next `count` bytes of a file.
    static Fields read(InputFile& file, std::size_t count, bool is_big_endian = true) {
        file.expect(count);
        Fields fields{std::string(count, 0), is_big_endian};
        file.read(fields.bytes.data(), count);
        return fields;
    }

    /// It must lie within the bytes.
    template <class Number>
    Number at(std::size_t offset) const {
        std::array<char, sizeof(Number)> stored{};
        bytes.copy(stored.data(), stored.size(), offset);
        if (is_big_endian == host_is_little_endian) {
            std::reverse(stored.begin(), stored.end());
        }
        return std::bit_cast<Number>(stored);
    }

    /// A float32, as the number with the fewest digits that it may stand for.
    double real(std::size_t offset) const {
        return plainest_near(at<float>(offset), float32_tolerance / 2);
    }

    /// Up to the first zero.
    std::string text(std::size_t offset, std::size_t length) const {
        const std::string field = bytes.substr(offset, length);
        return field.substr(0, field.find('\0'));
    }

    std::string bytes;
    bool is_big_endian = true;
};

}  // namespace pinion
