#pragma once

// One system of equations on the host, of any shape and rank.

#include "array/linalg/solve.hpp"

namespace pinion {

/// For two matrices, in double precision. The rank is judged at the precision of `a`.
Array solve_on_host(const Array& a, const Array& b, IfSingular if_singular);

[[noreturn]] void refuse_singular(DType type);

}  // namespace pinion
