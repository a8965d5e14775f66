#pragma once

#include "array/core/array.hpp"

namespace pinion {

/// As `reduce` gives it, but reals overflow or vanish only if their whole product does. For reals
/// this waits for the device.
Array product_of(const Array& array, const Axes& axes);

}  // namespace pinion
