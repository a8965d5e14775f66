#pragma once

#include "array/core/array.hpp"

namespace pinion {

/// VecTcl's `*` between two arrays that are not scalars. A vector times a row is their outer
/// product. Otherwise the last axis of `a`, which has two or more, is contracted with the first of
/// `b`; so `v' * v` has shape {1}. Integers multiply and add in 64 bits.
Array matrix_product(const Array& a, const Array& b);

}  // namespace pinion
