#pragma once

// Reductions that are composed from those of reduce.hpp, and follow its rules.

#include "array/core/array.hpp"

namespace pinion {

/// Over several axes, the index counts through them in row-major order. A NaN wins.
Array argmin(const Array& array, const Axes& axes);
Array argmax(const Array& array, const Axes& axes);

Array count_nonzero(const Array& array, const Axes& axes);

/// The sum of conj(a) * b. Integers multiply in 64 bits.
Array dot(const Array& a, const Array& b, const Axes& axes);

/// `order` is positive, and may be infinite. Large and tiny elements do not spoil the result.
Array norm(const Array& array, const Axes& axes, double order);

/// These skip NaN. Where nothing is left, they give 0, 1, NaN, or -1 for an index.
Array nan_sum(const Array& array, const Axes& axes);
Array nan_product(const Array& array, const Axes& axes);
Array nan_minimum(const Array& array, const Axes& axes);
Array nan_maximum(const Array& array, const Axes& axes);
Array nan_argmin(const Array& array, const Axes& axes);
Array nan_argmax(const Array& array, const Axes& axes);

/// With `value` in place of each NaN.
Array replace_nan(const Array& array, double value);

struct Extremes {
    Array least;
    Array greatest;
};

/// Along `axes`, which must not be empty. Where nothing is finite, `least` is the greater.
Extremes finite_extremes(const Array& values, const Axes& axes);

}  // namespace pinion
