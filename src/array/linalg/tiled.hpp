#pragma once

// Large matrix products on a device. The operands are matrices of one type, of 32 bits or more.

#include "array/core/array.hpp"

namespace pinion {

/// Whether the product is large enough in every direction to repay packing its operands.
bool suits_tiles(const Device& device, const Array& a, const Array& b);

/// The elements of the product in row-major order, under a shape that may have a leading 1.
Array tiled_product(Device& device, const Array& a, const Array& b);

}  // namespace pinion
