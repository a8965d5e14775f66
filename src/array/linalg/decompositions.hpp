#pragma once

// Decompositions of a matrix. They run on the host in double precision, and give their results in
// the precision of the operand. NaN and Inf are errors.

#include <vector>

#include "array/core/array.hpp"

namespace pinion {

/// Whether a decomposition gives only its values, which is several times faster.
enum class Vectors : bool { omit, compute };

/// {values, unit columns}. They are real if the matrix and all its values are.
std::vector<Array> eigen_decomposition(const Array& a, Vectors vectors);

/// {descending values, U, adjoint of V}, with U and V square.
std::vector<Array> singular_value_decomposition(const Array& a, Vectors vectors);

/// {Z, T} with `a = Z * T * Z'`. A real matrix gives the real form, with 2x2 blocks.
std::vector<Array> schur_decomposition(const Array& a);

/// {P, diagonal of R}. P holds R above its diagonal. On and below it, column k holds the vector v
/// of reflection k, which is `I - v * v' / v[k]`, or `I` if v is zero.
std::vector<Array> packed_qr_decomposition(const Array& a);

}  // namespace pinion
