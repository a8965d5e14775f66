#pragma once

// Linear equations, alone or in batches. Rank is judged after scaling, so it does not depend on the
// units of the rows and columns. A result that depends on NaN or Inf is NaN.

#include "array/core/array.hpp"

namespace pinion {

/// What to do with a square matrix that is singular to the precision of its type.
enum class IfSingular : std::uint8_t {
    refuse,
    /// Gives the solution of least norm, but refuses equations that contradict each other, and
    /// any singular member of a batch.
    solve_or_refuse,
    least_norm,
};

/// The `x` with `a * x = b`; least squares if `a` is tall, and least norm where that leaves a
/// choice. `b` is a vector or a matrix. Batch axes broadcast, and beside a batch a `b` with one
/// axis fewer holds vectors.
Array solve(const Array& a, const Array& b, IfSingular if_singular);

/// `a \ eye(n)` for a square matrix.
Array inverse(const Array& a, IfSingular if_singular);

/// The matrix that turns any `b` into the least-squares solution of least norm.
Array pseudo_inverse(const Array& a);

struct Line {
    Scalar intercept;
    Scalar slope;
};

/// The least-squares line through the points of two real vectors.
Line fit_line(const Array& x, const Array& y);

}  // namespace pinion
