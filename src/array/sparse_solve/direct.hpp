#pragma once

#include "array/sparse/matrix.hpp"

namespace pinion {

/// The `x` with `a * x = b`; least squares if `a` is tall, and least norm if it is wide. A matrix
/// that lacks rank is an error. The work is done on the host in double precision, and the matrix
/// keeps its factors for the next call.
Array solve(const SparseMatrix& a, const Array& b);

}  // namespace pinion
