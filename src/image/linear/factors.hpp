#pragma once

#include "image/linear/pass.hpp"

namespace pinion {

/// Taps for each axis whose outer product is the window, if there are any, to within the rounding
/// of the type `real`. Whole numbers are split exactly.
std::optional<std::vector<Taps>> separable_factors(const Stencil& stencil, DType real);

}  // namespace pinion
