#pragma once

// Exact Euclidean distances, in any rank and for each channel. `spacing` is the distance between
// pixels, for all axes or for each.

#include <vector>

#include "array/core/array.hpp"

namespace pinion {

/// The float32 distance from each pixel to the nearest zero of the mask, or Inf if it has none.
Array distance(const Array& mask, const std::vector<double>& spacing);

/// Each zero takes the value of the nearest non-zero pixel, if that is at most `reach` away.
Array expand_labels(const Array& labels, double reach, const std::vector<double>& spacing);

}  // namespace pinion
