#pragma once

// Arithmetic that gives sparse matrices. An element that is not stored stays zero, even if it is
// multiplied by NaN or divided by zero.

#include "array/operations/operation.hpp"
#include "array/sparse/matrix.hpp"

namespace pinion {

SparseMatrix sparse_sum(const SparseMatrix& a, const SparseMatrix& b);

/// The matrix product.
SparseMatrix sparse_product(const SparseMatrix& a, const SparseMatrix& b);

/// The matrix of blocks, each of which is `b` times an element of `a`.
SparseMatrix kronecker_product(const SparseMatrix& a, const SparseMatrix& b);

/// One above the other, or for axis 1 side by side.
SparseMatrix sparse_join(const SparseMatrix& a, const SparseMatrix& b, std::size_t axis);

SparseMatrix elementwise_product(const SparseMatrix& a, const SparseMatrix& b);

/// Applies the operation to each entry and its element of `factors`, which must stretch to the
/// matrix.
SparseMatrix scaled(const SparseMatrix& matrix, const Operation& operation, const Array& factors);

/// Throws unless the two are the same, as the operands of a sum must be.
void check_same_shape(const Shape& a, const Shape& b);

/// Throws unless a matrix of the first shape can multiply an array of the second.
void check_factors(const Shape& a, const Shape& b);

}  // namespace pinion
