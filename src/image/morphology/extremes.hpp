#pragma once

#include "image/morphology/element.hpp"
#include "image/rank/keys.hpp"

namespace pinion {

/// The first in `order` of the samples under the element, at each pixel, `repeat` times over.
Array extreme_filter(const Array& image, const StructuringElement& element, Order order,
                     const Boundary& boundary, std::int64_t repeat = 1);

}  // namespace pinion
