#pragma once

// The operators of the language, where an operand is a sparse matrix.

#include "array/indexing/index.hpp"
#include "array/operations/operation.hpp"
#include "lang/run/value.hpp"

namespace pinion {

inline bool either_is_sparse(const Value& a, const Value& b) {
    return a.find_sparse() != nullptr || b.find_sparse() != nullptr;
}

/// An elementwise operation. One that would fill the matrix is an error.
Value apply_sparse(const Operation& operation, const SparseMatrix& a);
Value apply_sparse(const Operation& operation, const Value& a, const Value& b);

/// `a * b`.
Value multiply_sparse(const Value& a, const Value& b);

/// `a[indices]`: an element, a dense vector for one row or column, and otherwise a sparse matrix.
Value select_sparse(const SparseMatrix& a, std::span<const Index> indices);

}  // namespace pinion
