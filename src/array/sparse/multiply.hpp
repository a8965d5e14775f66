#pragma once

// Products of a sparse matrix and a dense array, with the shapes and types that `matrix_product`
// gives. Each sum is taken in an order that is fixed for the host and for each device.

#include "array/sparse/matrix.hpp"

namespace pinion {

Array matrix_product(const SparseMatrix& a, const Array& x);
Array matrix_product(const Array& x, const SparseMatrix& a);

/// The sums of the columns, of the rows, or of everything.
Array sum_along(const SparseMatrix& a, const Axes& axes);

}  // namespace pinion
