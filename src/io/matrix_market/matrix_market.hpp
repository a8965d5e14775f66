#pragma once

// Matrix Market files. One of coordinates holds a sparse matrix, and one of an array a dense one.

#include <array>

#include "array/sparse/matrix.hpp"

namespace pinion {

/// Unless it is general, a file leaves out what lies above the diagonal.
enum class Symmetry : std::uint8_t { general, symmetric, skew_symmetric, hermitian };

inline constexpr std::array<std::string_view, 4> symmetry_names{"general", "symmetric",
                                                                "skew-symmetric", "hermitian"};

/// A sparse matrix is float64 or complex128, and a dense one may be int64 too.
AnyMatrix read_matrix_market(const std::string& path);

/// The matrix must have the symmetry exactly. A pattern has the places of the entries alone.
void write_matrix_market(const std::string& path, const SparseMatrix& matrix, Symmetry symmetry,
                         bool is_pattern);

/// A vector is a column.
void write_matrix_market(const std::string& path, const Array& matrix);

}  // namespace pinion
