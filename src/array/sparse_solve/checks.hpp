#pragma once

// Checks of equations that the direct and the iterative solvers share.

#include "array/core/array.hpp"

namespace pinion {

/// Throws if the array has NaN or Inf. `what` names it.
void check_finite(std::string_view what, const Array& array);

/// Throws unless `b` is a vector or a matrix with a row for each of a matrix of that shape.
void check_right_side(const Shape& matrix, const Array& b);

}  // namespace pinion
