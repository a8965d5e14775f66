#include "image/bits/bits.hpp"

#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/shape/create.hpp"
#include "array/shape/views.hpp"
#include "base/error.hpp"
#include "image/bits/canvas.hpp"
#include "image/image.hpp"

namespace pinion {
namespace {

// The low bits of a pattern, in an operand that promotes nothing.
Array word_of(std::uint64_t pattern, DType type) {
    return Array(Scalar(pattern).cast(type));
}

Bits combine(const Operation& operation, const Bits& a, const Bits& b) {
    check_alike(a, b);
    return {apply(operation, a.words, b.words).with_channels_of(a.words), a.width};
}

}  // namespace

Bits Bits::checked(const Array& words, std::int64_t width) {
    check_image(words);
    const DType type = words.type();
    if (type != DType::uint8 && type != DType::uint32 && type != DType::uint64) {
        throw Error({"VALUE", "TYPE"}, "packed words must be uint8, uint32 or uint64, but are {}",
                    name_of(type));
    }
    Bits bits{words, width};
    const std::int64_t count = spatial_shape(words).back();
    if (width < 0 || width / bits.word_bits() + (width % bits.word_bits() > 0 ? 1 : 0) != count) {
        throw Error({"VALUE", "SHAPE"}, "a width of {} does not suit rows of {} words of {} bits",
                    width, count, bits.word_bits());
    }
    return bits;
}

Shape Bits::shape() const {
    Shape shape = words.shape();
    shape[spatial_rank(words) - 1] = width;
    return shape;
}

Array Bits::clean_words() const {
    const std::int64_t used = width % word_bits();
    if (used == 0 || words.size() == 0) {
        return words;
    }
    const Array is_last = grid(words.shape(), spatial_rank(words) - 1) == width / word_bits();
    const Array tail = word_of((std::uint64_t{1} << used) - 1, words.type());
    return where(is_last, apply(op::bit_and, words, tail), words).with_channels_of(words);
}

DType word_type(std::int64_t bits) {
    if (bits != 8 && bits != 32 && bits != 64) {
        throw Error({"VALUE", "CHOICE"}, "bad word size \"{}\": must be 8, 32, or 64", bits);
    }
    return integer_type(static_cast<std::size_t>(bits / 8), false);
}

Bits bits_box(const Shape& shape, const Dims& first, const Dims& last, DType word) {
    const auto pixels = static_cast<double>(checked_size(shape));
    if (shape.empty() || first.size() != shape.size() || last.size() != shape.size()) {
        throw Error({"VALUE", "SHAPE"}, "a box's corners must have a position for each of {} axes",
                    shape.size());
    }
    check_packed_size(shape.back(), pixels / 8);
    const auto is_within = [&](const Array& position, std::size_t axis) {
        return position >= first[axis] && position <= last[axis];
    };
    const std::size_t x = shape.size() - 1;
    const Bits row = pack_bits(is_within(positions(shape[x]), x), word);
    Shape packed = shape;
    packed[x] = row.words.size();
    Array words = stretch(row.words, packed);
    for (std::size_t axis = 0; axis < x; ++axis) {
        words = where(is_within(grid(packed, axis), axis), words, 0);
    }
    return {words, row.width};
}

void check_alike(const Bits& a, const Bits& b) {
    if (a.shape() != b.shape() || a.words.has_channels() != b.words.has_channels()) {
        throw Error({"VALUE", "SHAPE"},
                    "packed images must have the same shape and channels, but are {} and {}",
                    describe(a.shape()), describe(b.shape()));
    }
    if (a.word_bits() != b.word_bits()) {
        throw Error({"VALUE", "TYPE"}, "can't combine words of {} bits with words of {}",
                    a.word_bits(), b.word_bits());
    }
}

Bits operator~(const Bits& a) {
    return {apply(op::bit_not, a.words), a.width};
}

Bits operator&(const Bits& a, const Bits& b) {
    return combine(op::bit_and, a, b);
}

Bits operator|(const Bits& a, const Bits& b) {
    return combine(op::bit_or, a, b);
}

bool same_pixels(const Bits& a, const Bits& b) {
    if (a.shape() != b.shape()) {
        return false;
    }
    if (a.word_bits() != b.word_bits() || a.words.has_channels() != b.words.has_channels()) {
        return !any_of(unpack_bits(a, DType::boolean) != unpack_bits(b, DType::boolean));
    }
    return !any_of(combine(op::bit_xor, a, b).clean_words());
}

Array reverse_bits(const Array& integers) {
    if (kind_of(integers.type()) != Kind::integer) {
        throw Error({"VALUE", "TYPE"}, "can't reverse the bits of {}: must be an integer type",
                    name_of(integers.type()));
    }
    Array result = integers;
    for (int distance = 1; distance < 8; distance *= 2) {
        // The lower half of each group of bits: 0x55..., 0x33... and 0x0f...
        const Array lower = word_of(~std::uint64_t{0} / ((1U << distance) + 1), integers.type());
        const Array raised = apply(op::shift_left, apply(op::bit_and, result, lower), distance);
        const Array lowered = apply(op::bit_and, apply(op::shift_right, result, distance), lower);
        result = apply(op::bit_or, raised, lowered);
    }
    return result;
}

}  // namespace pinion
