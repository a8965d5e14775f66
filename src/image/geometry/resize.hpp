#pragma once

#include <optional>

#include "image/geometry/interpolation.hpp"

namespace pinion {

/// The image with the spatial extents `shape`. Position x of the result comes from
/// (x + 1/2) * in / out - 1/2.
///
/// With `smooth`, an axis that shrinks by a factor f first gets a Gaussian of (f - 1) / 2. That is
/// the default, except for `bool` and for integers at order 0, which are masks and labels.
Array resize(const Array& image, const Dims& shape, const Interpolation& how,
             std::optional<bool> smooth);

}  // namespace pinion
