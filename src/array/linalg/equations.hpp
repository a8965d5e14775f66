#pragma once

// One system of equations on the host, of any shape and rank.

#include "array/linalg/solve.hpp"

namespace pinion {

/// For two matrices, in double precision. `least_negligible` raises the threshold of rank for least
/// squares above that of float64.
Array solve_on_host(const Array& a, const Array& b, IfSingular if_singular,
                    double least_negligible);

[[noreturn]] void refuse_singular(DType type);

}  // namespace pinion
