#pragma once

// The decompositions of one matrix on the host, in double precision. It is not empty, and is
// finite: LAPACK's iterations may never end on NaN, and its argument checks stop the process.

#include "array/linalg/decompositions.hpp"

namespace pinion::lapack {

/// {L and U in one matrix, the int32 order of the rows}
Parts packed_lu(const Array& a);
/// A matrix that is not positive definite gives NaN on the diagonal.
Array cholesky(const Array& a);
/// Q has `columns` columns.
Parts qr(const Array& a, std::int64_t columns);

// These are as in decompositions.hpp. Vectors that are omitted leave placeholders.

Parts packed_qr(const Array& a);
Parts hermitian_eigen(const Array& a, Vectors vectors);
Parts eigen(const Array& a, Vectors vectors);
Parts svd(const Array& a, Vectors vectors, Span span);
Parts schur(const Array& a);

}  // namespace pinion::lapack
