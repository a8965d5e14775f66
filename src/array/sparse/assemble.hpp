#pragma once

// Between sparse matrices and lists of their entries.

#include "array/sparse/matrix.hpp"

namespace pinion {

/// Three vectors of one length.
struct Triplets {
    Array rows;
    Array columns;
    Array values;
};

/// The triplets may come in any order. Values at one place add up, and zeros are left out. The
/// caller has checked the shape and the indices, and the values are real or complex.
SparseMatrix assemble(const Shape& shape, const Triplets& triplets);

/// In the matrix's order, with int64 indices.
Triplets triplets_of(const SparseMatrix& matrix);

}  // namespace pinion
