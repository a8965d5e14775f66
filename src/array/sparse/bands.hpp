#pragma once

// The entries of a matrix that comes from a grid lie on a few diagonals. Its product with a vector
// is then elementwise work on shifted vectors, which reads no indices and fuses with what follows.

#include <vector>

#include "array/sparse/matrix.hpp"

namespace pinion {

/// A diagonal, with an element for each row.
struct Band {
    /// How far it lies above the main one.
    std::int64_t offset;
    /// The two halves of a symmetric matrix are views of the same memory.
    Array values;
};

/// By rising offset. None unless the matrix is square, and all its entries fill a few diagonals.
std::vector<Band> find_bands(const SparseMatrix& matrix);

/// It adds the terms of each row in the matrix's own order.
Array multiply_bands(const std::vector<Band>& bands, const Array& vector);

}  // namespace pinion
