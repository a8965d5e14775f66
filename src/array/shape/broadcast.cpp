#include "array/shape/broadcast.hpp"

#include <algorithm>

#include "array/shape/views.hpp"
#include "base/error.hpp"

namespace pinion {
namespace {

bool is_column(const Array* array) {
    return array->rank() == 1 && array->size() != 1;
}

}  // namespace

Shape broadcast_shape(const Shape& a, const Shape& b) {
    const bool is_first_longer = a.size() > b.size();
    const Shape& shorter = is_first_longer ? b : a;
    Shape shape = is_first_longer ? a : b;
    const std::size_t added = shape.size() - shorter.size();
    for (std::size_t axis = 0; axis < shorter.size(); ++axis) {
        std::int64_t& extent = shape[added + axis];
        if (extent == 1) {
            extent = shorter[axis];
        } else if (shorter[axis] != 1 && shorter[axis] != extent) {
            throw Error({"VALUE", "SHAPE"}, "shapes {} and {} do not match", describe(a),
                        describe(b));
        }
    }
    return shape;
}

Shape broadcast_shape(std::span<const Array* const> operands) {
    const auto is_row = [](const Array* array) { return array->is_row(); };
    if (std::any_of(operands.begin(), operands.end(), is_row) &&
        std::any_of(operands.begin(), operands.end(), is_column)) {
        throw Error({"VALUE", "SHAPE"},
                    "a vector and a transposed vector do not combine: for all pairs, write the "
                    "vector v as reshape(v, size(v), 1); or else leave the transpose out");
    }
    Shape shape = operands[0]->shape();
    for (const Array* operand : operands.subspan(1)) {
        if (!operand->is_scalar() && operand->shape() != shape) {
            shape = broadcast_shape(shape, operand->shape());
            checked_size(shape);
        }
    }
    return shape;
}

Mark broadcast_mark(std::span<const Array* const> operands) {
    Mark mark = Mark::scalar;
    for (const Array* operand : operands) {
        if (has_alpha(*operand)) {
            return Mark::alpha;
        }
        if (operand->has_channels()) {
            mark = Mark::channels;
        } else if (mark != Mark::channels && !operand->is_scalar()) {
            mark = mark == Mark::scalar || mark == operand->mark() ? operand->mark() : Mark::none;
        }
    }
    return mark;
}

Array broadcast_to(const Array& array, const Shape& shape) {
    if (array.shape() == shape) {
        return array;
    }
    if (without_ones(array.shape()) == without_ones(shape) ||
        (array.size() == 0 && shape.product() == 0)) {
        return reshape(array, shape);
    }
    if (!can_stretch(array.shape(), shape)) {
        throw Error({"VALUE", "SHAPE"}, "a value of shape {} does not fit shape {}",
                    describe(array.shape()), describe(shape));
    }
    return stretch(array, shape);
}

}  // namespace pinion
