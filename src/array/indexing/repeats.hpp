#pragma once

#include "array/core/array.hpp"
#include "array/operations/operation.hpp"

namespace pinion {

/// `operation` of `part` and `value`, where `part` holds the elements of some array at `positions`.
/// Where a position repeats, each of its values is applied in turn, and each of its places in the
/// result gets the outcome. `value` is a scalar, or has the shape of the other two.
Array apply_in_turn(const Operation& operation, const Array& part, const Array& value,
                    const Array& positions);

}  // namespace pinion
