#pragma once

// Elements, diagonals, rows and columns of sparse matrices.

#include "array/sparse/matrix.hpp"

namespace pinion {

/// The element at each pair of a row and a column. The caller has checked the rows; a column up to
/// 2^31 outside the matrix gives zero.
Array entries_at(const SparseMatrix& matrix, const Array& rows, const Array& columns);

/// The diagonal `k` above the main one, as a dense vector.
Array diagonal(const SparseMatrix& matrix, std::int64_t k);

/// Some rows of a matrix, laid end to end.
struct PickedRows {
    /// Where each begins, and then where the last ends.
    Array starts;
    /// For each entry, its row among these, and its position in the matrix.
    Array rows;
    Array sources;
};

/// The caller has checked the positions, which may repeat. So it has for the next two.
PickedRows pick_rows(const SparseMatrix& matrix, const Array& picks);
SparseMatrix rows_of(const SparseMatrix& matrix, const Array& picks);
SparseMatrix columns_of(const SparseMatrix& matrix, const Array& picks);

/// The matrix keeps it, so that it is computed once.
const SparseMatrix& transpose(const SparseMatrix& matrix);

}  // namespace pinion
