#pragma once

#include "array/core/array.hpp"

namespace pinion {

/// VecTcl's `\`: the `x` with `a * x = b`; least squares if `a` is tall, least norm if it is wide
/// or singular. `b` is a vector or a matrix. A solution that depends on NaN or Inf is NaN.
Array solve(const Array& a, const Array& b);

/// `a \ eye(n)` for a square matrix.
Array inverse(const Array& a);

struct Line {
    Scalar intercept;
    Scalar slope;
};

/// The least-squares line through the points of two real vectors.
Line fit_line(const Array& x, const Array& y);

}  // namespace pinion
