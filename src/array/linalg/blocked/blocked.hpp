#pragma once

// One large matrix on a GPU, in double precision. Kernels factor narrow panels, and matrix products
// do the rest. The results are those of host_decompositions.hpp. A function that may give nothing
// does so where it cannot vouch for its result, and the host then takes over.

#include <optional>

#include "array/linalg/decompositions.hpp"
#include "array/linalg/solve.hpp"

namespace pinion::blocked {

/// Null if LAPACK is faster, or the device may lack the memory.
Device* device_for(const Array& matrix, std::initializer_list<const Array*> operands);

inline Device* device_for(const Array& matrix) {
    return device_for(matrix, {&matrix});
}

/// Of full rank only. `b` is a matrix.
std::optional<Array> solve(Device& device, const Array& a, const Array& b, IfSingular if_singular);

/// A bid for a pivot has 16 bits for its row.
inline constexpr std::int64_t most_lu_rows = 0xffff;

Parts packed_lu(Device& device, const Array& a);
Array cholesky(Device& device, const Array& a);
Parts qr(Device& device, const Array& a, std::int64_t columns);
Parts packed_qr(Device& device, const Array& a);
std::optional<Parts> hermitian_eigen(Device& device, const Array& a, Vectors vectors);
std::optional<Parts> svd(Device& device, const Array& a, Vectors vectors, Span span);

}  // namespace pinion::blocked
