#pragma once

// Filters that give one of each window's samples by its place in their order. A window that holds
// NaN gives NaN.

#include "image/morphology/element.hpp"

namespace pinion {

/// Of an even number of samples, the greater of the middle two.
Array median_filter(const Array& image, const StructuringElement& element,
                    const Boundary& boundary);

/// Of n samples, the one at place floor(n * percent / 100), from 0; or the last.
Array percentile_filter(const Array& image, double percent, const StructuringElement& element,
                        const Boundary& boundary);

}  // namespace pinion
