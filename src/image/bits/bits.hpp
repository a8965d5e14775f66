#pragma once

// Binary images with a bit for each pixel.

#include "array/core/array.hpp"

namespace pinion {

/// The last spatial axis of `words` holds `width` pixels, lowest bit first. The bits past them are
/// padding, which may hold anything.
struct Bits {
    Array words;
    std::int64_t width;

    /// Checks words and a width from a user.
    static Bits checked(const Array& words, std::int64_t width);

    /// The shape of the unpacked image.
    Shape shape() const;
    std::int64_t word_bits() const { return 8 * static_cast<std::int64_t>(size_of(words.type())); }

    /// The words with their padding cleared. This fuses.
    Array clean_words() const;
};

/// The unsigned type of 8, 32 or 64 bits.
DType word_type(std::int64_t bits);

/// The pixels that are not zero.
Bits pack_bits(const Array& image, DType word);

/// Full scale where a bit is set, and 0 elsewhere.
Array unpack_bits(const Bits& bits, DType type);

/// The pixels from `first` to `last` along each axis, both included. The box may overhang.
Bits bits_box(const Shape& shape, const Dims& first, const Dims& last, DType word);

/// Refuses images that differ in shape or in their words.
void check_alike(const Bits& a, const Bits& b);

Bits operator~(const Bits& a);
Bits operator&(const Bits& a, const Bits& b);
Bits operator|(const Bits& a, const Bits& b);

/// Whether both have the same shape and pixels, whatever their words.
bool same_pixels(const Bits& a, const Bits& b);

/// Integers with the bits of each byte in the opposite order.
Array reverse_bits(const Array& integers);

}  // namespace pinion
