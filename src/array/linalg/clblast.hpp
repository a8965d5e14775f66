#pragma once

// Large matrix products on a device, through CLBlast. Both operands are matrices of one type.

#include "array/array.hpp"

namespace pinion {

/// Whether CLBlast can compute this product, and it is large enough in every direction to repay
/// the seconds that CLBlast takes to build its kernels.
bool suits_clblast(const Device& device, const Array& a, const Array& b);

Array clblast_product(Device& device, const Array& a, const Array& b);

}  // namespace pinion
