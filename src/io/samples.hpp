#pragma once

// The encodings of samples that several formats share.

#include <bit>
#include <cmath>
#include <vector>

#include "array/core/array.hpp"

namespace pinion {

inline constexpr bool host_is_little_endian = std::endian::native == std::endian::little;

/// Reverses the bytes of each number in a dense host array.
void swap_byte_order(const Array& array);

/// The number in up to 8 bytes, of which the first is lowest.
inline std::uint64_t little_endian(const std::uint8_t* bytes, std::size_t count) {
    std::uint64_t value = 0;
    while (count-- > 0) {
        value = value << 8 | bytes[count];
    }
    return value;
}

/// A number whose lowest `bits` bits are set, for 1 to 64 bits.
constexpr std::uint64_t low_bits(int bits) {
    return ~std::uint64_t{0} >> (64 - bits);
}

/// Field `index` of a row of `bits`-bit fields, packed from the highest bit of the first byte.
inline std::uint64_t packed_field(const std::uint8_t* row, std::size_t index, int bits) {
    std::size_t position = index * bits;
    std::uint64_t value = 0;
    for (int left = bits; left > 0;) {
        const int available = 8 - static_cast<int>(position % 8);
        const int taken = left < available ? left : available;
        value = value << taken | (row[position / 8] >> (available - taken) & low_bits(taken));
        position += taken;
        left -= taken;
    }
    return value;
}

/// The lowest `bits` bits as a number with a sign.
constexpr std::int64_t sign_extended(std::uint64_t value, int bits) {
    return static_cast<std::int64_t>(value << (64 - bits)) >> (64 - bits);
}

/// Takes 0 to `top` onto 0 to 255, rounding.
constexpr std::uint8_t scaled_to_byte(std::uint64_t value, std::uint64_t top) {
    return static_cast<std::uint8_t>((value * 255 + top / 2) / top);
}

/// Calls `action` with a zero of the unsigned type of `size` bytes: 1, 2, 4 or 8.
template <class Action>
void with_unsigned(std::size_t size, const Action& action) {
    switch (size) {
        case 1:
            return action(std::uint8_t{});
        case 2:
            return action(std::uint16_t{});
        case 4:
            return action(std::uint32_t{});
        default:
            return action(std::uint64_t{});
    }
}

/// Makes each element of a dense host array of `bool` 0 or 1, whatever byte a file had for true.
void normalise_truths(const Array& truths);

/// Converts dense samples on the host, as a cast does.
void convert_samples(DType from, const void* source, DType to, void* target, std::size_t count);

/// The elements of an array that is not complex, in row-major order.
std::vector<double> numbers_in(const Array& array);

/// A straight line from stored samples to measured values.
struct SampleScale {
    double slope = 1;
    double intercept = 0;
    /// Samples beyond these count as these.
    double least = -HUGE_VAL;
    double greatest = HUGE_VAL;

    bool changes_values() const { return slope != 1 || intercept != 0; }

    /// As `convert_samples`, with the line applied. It rounds once.
    void convert(DType from, const std::byte* source, DType to, std::byte* target,
                 std::size_t count) const;

    /// Dense host samples that are not complex, as reals if their values change.
    Array applied_to(const Array& samples) const;
};

/// Refuses a dense host array with an element that a cast to `type` would wrap, clip or take from
/// NaN to 0. Rounding passes, and so does any cast to `bool`. `advice` ends the message.
void check_samples_fit(
    const Array& samples, DType type,
    std::string_view advice = "leave type= out, and then use rescale, saturate or a cast");

/// The value of a float16.
float from_half(std::uint16_t bits);

/// If `is_inverted`, as in Adobe's JPEG files, 0 stands for full ink.
void cmyk_to_rgb(const std::uint8_t* cmyk, std::uint8_t* rgb, std::size_t pixels, bool is_inverted);

}  // namespace pinion
