#pragma once

// Selection by a mask. The size of the result depends on the data, so these wait for the device.

#include "array/core/array.hpp"

namespace pinion {

/// The int64 positions of the non-zero elements, in row-major order.
Array find_nonzero(const Array& mask);

/// A vector of the elements of `array` where `mask`, of the same shape, is non-zero.
Array compress(const Array& array, const Array& mask);

}  // namespace pinion
