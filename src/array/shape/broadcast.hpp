#pragma once

// Which shapes combine. VecTcl's rule comes first: a scalar pairs with anything, and so do shapes
// that are equal once their 1s are struck out. Failing that, one operand may stretch to the other.

#include "array/core/array.hpp"

namespace pinion {

/// The shape of an elementwise result.
Shape broadcast_shape(const Shape& a, const Shape& b);

/// The array as one of `shape`, by either rule.
Array broadcast_to(const Array& array, const Shape& shape);

}  // namespace pinion
