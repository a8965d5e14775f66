#pragma once

#include <optional>

#include "array/core/array.hpp"

namespace pinion {

/// Contrast-limited adaptive histogram equalisation, of each channel but alpha.
///
/// Each tile of `size`, by default an eighth of the image along each axis, gets a histogram. A bin
/// keeps at most the share `clip` of the tile's samples, and the excess goes to all bins evenly.
/// A sample blends the cumulative histograms of the tiles whose centres surround it.
Array clahe(const Array& image, const std::optional<Dims>& size, double clip, std::int64_t bins);

}  // namespace pinion
