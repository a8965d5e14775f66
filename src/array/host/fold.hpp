#pragma once

#include "array/core/array.hpp"
#include "array/operations/operation.hpp"

namespace pinion {

/// Combines the elements along `axes`, which are resolved and hold at least one, pairwise: the
/// error of a sum grows only with the logarithm of its length. The result is a vector.
Array fold_on_host(const Operation& operation, const Array& array, const Axes& axes);

}  // namespace pinion
