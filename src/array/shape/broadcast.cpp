#include "array/shape/broadcast.hpp"

#include <algorithm>

#include "array/shape/views.hpp"
#include "base/error.hpp"

namespace pinion {
namespace {

bool is_scalar(const Shape& shape) {
    return shape.size() == 1 && shape[0] == 1;
}

// Whether NumPy would combine the shapes, by stretching both.
bool both_stretch(const Shape& a, const Shape& b) {
    for (std::size_t i = 1; i <= std::min(a.size(), b.size()); ++i) {
        const std::int64_t left = a[a.size() - i];
        const std::int64_t right = b[b.size() - i];
        if (left != right && left != 1 && right != 1) {
            return false;
        }
    }
    return true;
}

// A vector acts as a column, so with a row it suggests a table of all pairs.
bool is_column_and_row(const Shape& a, const Shape& b) {
    return a.size() == 1 && b.size() == 2 && b[0] == 1;
}

}  // namespace

Shape broadcast_shape(const Shape& a, const Shape& b) {
    if (is_scalar(a) || a == b) {
        return b;
    }
    if (is_scalar(b)) {
        return a;
    }
    if (without_ones(a) == without_ones(b)) {
        return a.size() > b.size() ? a : b;
    }
    if (can_stretch(a, b)) {
        return b;
    }
    if (can_stretch(b, a)) {
        return a;
    }
    throw Error({"VALUE", "SHAPE"}, "shapes {} and {} do not match{}", describe(a), describe(b),
                both_stretch(a, b) || is_column_and_row(a, b) || is_column_and_row(b, a)
                    ? ": both would have to stretch, so expand one with stretch(a, n, m, ...)"
                    : "");
}

Array broadcast_to(const Array& array, const Shape& shape) {
    if (array.shape() == shape) {
        return array;
    }
    if (without_ones(array.shape()) == without_ones(shape)) {
        return reshape(array, shape);
    }
    if (!can_stretch(array.shape(), shape)) {
        throw Error({"VALUE", "SHAPE"}, "a value of shape {} does not fit shape {}",
                    describe(array.shape()), describe(shape));
    }
    return stretch(array, shape);
}

}  // namespace pinion
