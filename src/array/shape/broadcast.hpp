#pragma once

// Which shapes combine. The rule is NumPy's: last axes are aligned, and an extent of 1 stretches.

#include <span>

#include "array/core/array.hpp"

namespace pinion {

/// The shape of an elementwise result.
Shape broadcast_shape(const Shape& a, const Shape& b);

/// The same for operands. A transposed vector does not combine with a vector: by NumPy's rule they
/// would pair up element by element, though they are written as a row and a column.
Shape broadcast_shape(std::span<const Array* const> operands);

/// The mark of an elementwise result.
Mark broadcast_mark(std::span<const Array* const> operands);

/// A value as one of `shape`, which it is to fill. It may stretch, or differ in extents of 1.
Array broadcast_to(const Array& array, const Shape& shape);

}  // namespace pinion
