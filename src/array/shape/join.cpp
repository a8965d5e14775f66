#include "array/shape/join.hpp"

#include <algorithm>
#include <cstdlib>

#include "array/core/placement.hpp"
#include "array/graph/defer.hpp"
#include "array/indexing/write.hpp"
#include "array/operations/elementwise.hpp"
#include "array/shape/broadcast.hpp"
#include "array/shape/create.hpp"
#include "array/shape/views.hpp"
#include "base/error.hpp"

namespace pinion {
namespace {

// Joins pieces of one type whose shapes differ only along `axis`.
Array join(std::span<const Array> pieces, std::size_t axis) {
    Shape shape = pieces[0].shape();
    shape[axis] = 0;
    std::vector<const Array*> operands;
    for (const Array& piece : pieces) {
        shape[axis] += piece.extent(axis);
        operands.push_back(&piece);
    }
    const DType type = pieces[0].type();
    Device* device = choose_device(checked_size(shape), type, operands);
    // A kernel tests each element against each piece, so many pieces are stored one by one.
    constexpr std::size_t most_fused_pieces = 8;
    const bool fuses = device != nullptr && pieces.size() <= most_fused_pieces;
    Array result = fuses ? stretch(Array(Scalar(type)), shape) : Array(type, shape);
    if (device == nullptr) {
        result.writable_host_bytes();
    } else if (!fuses) {
        result.writable_buffer(*device);
    }
    Layout place = Layout::row_major(shape);
    for (const Array& piece : pieces) {
        place.shape[axis] = piece.extent(axis);
        if (!fuses) {
            store(result.view(place), piece);
        } else if (piece.size() > 0) {
            result = defer_patch(result, place, piece);
        }
        place.offset += piece.extent(axis) * place.strides[axis];
    }
    const Mark mark = broadcast_mark(operands);
    const bool joins_channels = axis + 1 == shape.size();
    return result.with_channels(mark == Mark::channels || mark == Mark::alpha)
        .with_alpha(joins_channels ? has_alpha(pieces.back()) : mark == Mark::alpha);
}

Array with_rank(const Array& operand, std::size_t rank, std::size_t axis) {
    return operand.rank() + 1 == rank ? insert_axis(operand, axis) : operand;
}

Array layer_like(const Array& scalar, const Array& other, std::size_t axis) {
    Shape shape = other.shape();
    shape[axis] = 1;
    return stretch(scalar, shape);
}

bool matches_off_axis(Shape a, const Shape& b, std::size_t axis) {
    if (a.size() != b.size()) {
        return false;
    }
    a[axis] = b[axis];
    return a == b;
}

// `next` as a piece to follow `joined`, unless joining them would change more than its length.
std::optional<Array> as_further_piece(const Array& joined, const Array& next, std::size_t axis) {
    const bool keeps_mark = joined.mark() == Mark::none
                                ? !next.has_channels()
                                : next.mark() == joined.mark() && (!joined.is_row() || axis == 1);
    if (!keeps_mark || joined.size() < 2 || axis >= joined.rank() ||
        common_type(joined, next) != joined.type()) {
        return std::nullopt;
    }
    const Array converted = adopt(next, joined.type());
    Array piece = next.shape() == Shape{1} ? layer_like(flat(converted), joined, axis)
                                           : with_rank(converted, joined.rank(), axis);
    return matches_off_axis(piece.shape(), joined.shape(), axis) ? std::optional(std::move(piece))
                                                                 : std::nullopt;
}

Array diagonal_view(const Array& matrix, std::int64_t k) {
    const std::int64_t rows = matrix.extent(0);
    const std::int64_t columns = matrix.extent(1);
    if (k <= -rows || k >= columns) {
        throw Error({"VALUE", "INDEX"}, "diagonal {} lies outside a {} matrix", k,
                    describe(matrix.shape()));
    }
    const std::int64_t row = std::max<std::int64_t>(-k, 0);
    const std::int64_t column = std::max<std::int64_t>(k, 0);
    const Strides& strides = matrix.strides();
    return matrix.view({{std::min(rows - row, columns - column)},
                        {strides[0] + strides[1]},
                        matrix.offset() + row * strides[0] + column * strides[1]});
}

}  // namespace

Array concatenate(const Array& a, const Array& b, std::int64_t axis) {
    if ((a.shape() == Shape{0}) != (b.shape() == Shape{0})) {
        return a.size() == 0 ? b : a;
    }
    std::size_t rank = std::max(a.rank(), b.rank());
    rank += axis == static_cast<std::int64_t>(rank) ? 1 : 0;
    const std::size_t along = resolve_axis(axis, rank);
    const DType type = common_type(a, b);
    std::array pieces{with_rank(adopt(a, type), rank, along),
                      with_rank(adopt(b, type), rank, along)};
    if ((a.shape() == Shape{1}) != (b.shape() == Shape{1})) {
        const std::size_t scalar = a.shape() == Shape{1} ? 0 : 1;
        pieces[scalar] = layer_like(flat(pieces[scalar]), pieces[1 - scalar], along);
    }
    if (!matches_off_axis(pieces[0].shape(), pieces[1].shape(), along)) {
        throw Error({"VALUE", "SHAPE"}, "can't join shapes {} and {} along axis {}",
                    describe(a.shape()), describe(b.shape()), axis);
    }
    const Array joined = join(pieces, along);
    const bool is_row = along == 1 && broadcast_mark(std::array{&a, &b}) == Mark::row;
    return is_row ? joined.with_mark(Mark::row) : joined;
}

// Joining them two at a time would copy the first again for each of the others.
Array concatenate_many(std::span<const Array> arrays, std::size_t axis) {
    Array joined = arrays.front();
    for (std::size_t next = 1; next < arrays.size();) {
        joined = concatenate(joined, arrays[next++], static_cast<std::int64_t>(axis));
        std::vector<Array> pieces{joined};
        for (; next < arrays.size(); ++next) {
            std::optional<Array> piece = as_further_piece(joined, arrays[next], axis);
            if (!piece) {
                break;
            }
            pieces.push_back(std::move(*piece));
        }
        if (pieces.size() > 1) {
            joined = join(pieces, axis).with_mark(joined.mark());
        }
    }
    return joined;
}

Array stack(std::span<const Array> arrays) {
    // The type of the array that stands for all so far, which may be a plain number.
    Array widest = arrays[0];
    for (const Array& array : arrays) {
        if (array.shape() != arrays[0].shape()) {
            throw Error({"VALUE", "SHAPE"}, "the items of a list have shapes {} and {}",
                        describe(arrays[0].shape()), describe(array.shape()));
        }
        widest = Array(Scalar(common_type(widest, array)));
        widest = array.is_scalar() ? widest : stretch(widest, {2});
    }
    std::vector<Array> layers;
    layers.reserve(arrays.size());
    for (const Array& array : arrays) {
        const Array converted = adopt(array, widest.type());
        layers.push_back(array.is_scalar() ? converted : insert_axis(converted, 0));
    }
    return join(layers, 0);
}

Array diagonal(const Array& array, std::int64_t k) {
    if (array.rank() > 2) {
        throw Error({"VALUE", "SHAPE"}, "diag needs a vector or a matrix, not shape {}",
                    describe(array.shape()));
    }
    if (array.rank() == 2 && !array.is_row()) {
        return diagonal_view(array, k);
    }
    constexpr std::int64_t farthest = std::int64_t{1} << 40;
    const std::int64_t side = array.size() + std::abs(std::clamp(k, -farthest, farthest));
    Array matrix = full(Scalar(array.type()), {side, side});
    return array.size() > 0 ? patched(matrix, diagonal_view(matrix, -k).layout(), flat(array))
                            : matrix;
}

}  // namespace pinion
