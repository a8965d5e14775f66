#pragma once

#include <span>
#include <string_view>

#include "array/core/array.hpp"

namespace pinion {

/// Sums of products in NumPy's notation, such as "bij,bj->bi". The operands are taken two at a
/// time, each pair as a matrix product or as one reduction. Integers multiply and add in 64 bits.
Array einsum(std::string_view subscripts, std::span<const Array> operands);

}  // namespace pinion
