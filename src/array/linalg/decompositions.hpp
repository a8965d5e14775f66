#pragma once

// Decompositions of a matrix, or of each in a batch. They are computed in double precision, and
// give their results in the precision of the operand. NaN and Inf are errors.

#include "array/linalg/operands.hpp"

namespace pinion {

/// Whether a decomposition gives only its values, which is several times faster.
enum class Vectors : bool { omit, compute };

/// Whether a unitary factor has only as many columns as the matrix's shorter side, or is square.
enum class Span : bool { thin, full };

/// {L, U, order} with `a[order, :] = L * U`, by partial pivoting. L has ones on its diagonal.
Parts lu_decomposition(const Array& a);

Array determinant(const Array& a);

/// {sign or phase, logarithm of the modulus} of the determinant.
Parts log_determinant(const Array& a);

/// The lower triangle L with `a = L * L'`, for a Hermitian and positive definite matrix.
Array cholesky_factor(const Array& a);

/// {Q, R}
Parts qr_decomposition(const Array& a, Span span);

/// {P, diagonal of R}. P holds R above its diagonal. On and below it, column k holds
/// the vector v of reflection k, which is `I - v * v' / v[k]`, or `I` if v is zero.
Parts packed_qr_decomposition(const Array& a);

/// {rising values, orthonormal columns}, from the lower triangle of a Hermitian matrix.
Parts hermitian_eigen_decomposition(const Array& a, Vectors vectors);

/// {values, unit columns}. They are real if the matrix and all its values are.
Parts eigen_decomposition(const Array& a, Vectors vectors);

/// {descending values, U, adjoint of V}
Parts singular_value_decomposition(const Array& a, Vectors vectors, Span span);

/// {Z, T} with `a = Z * T * Z'`. A real matrix gives the real form, with 2x2 blocks.
Parts schur_decomposition(const Array& a);

}  // namespace pinion
