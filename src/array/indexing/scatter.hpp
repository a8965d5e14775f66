#pragma once

#include "array/core/array.hpp"

namespace pinion {

/// Writes each of `values`, or the one scalar, at its position in `offsets`, which the caller has
/// checked. `target` is writable and has the values' type. Where positions repeat, the last wins.
void scatter(const Array& target, const Array& offsets, const Array& values, bool may_repeat);

}  // namespace pinion
