#pragma once

// Sparse matrices from what users have, with all checks, and back to arrays.

#include <optional>
#include <vector>

#include "array/sparse/assemble.hpp"

namespace pinion {

/// What a user may leave out.
struct SparseOptions {
    /// By default, the least that hold what is given.
    std::optional<Shape> shape;
    /// By default that of the values, or float64 for integers.
    std::optional<DType> type;
};

/// The three arrays may have any shapes that broadcast. Indices may be reals without a fraction.
SparseMatrix sparse_from_triplets(const Triplets& triplets, const SparseOptions& options);

/// Each diagonal lies its offset above the main one. It has all its values, or is one for them all.
SparseMatrix sparse_from_diagonals(const std::vector<Array>& diagonals,
                                   const std::vector<std::int64_t>& offsets,
                                   const SparseOptions& options);

/// A vector is a column.
SparseMatrix to_sparse(const AnyMatrix& matrix, std::optional<DType> type = std::nullopt);

Array to_dense(const AnyMatrix& matrix);

/// Those places with new values of any type, of which some may be zero.
SparseMatrix with_values(const SparseMatrix& matrix, const Array& values);

}  // namespace pinion
