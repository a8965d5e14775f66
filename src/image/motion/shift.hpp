#pragma once

// How far a picture has moved, by phase correlation. A shift s has an element for each spatial
// axis, and says that the image at x + s is the reference at x.

#include <vector>

#include "array/core/array.hpp"

namespace pinion {

/// To the nearest pixel, for two results of `brightness_to_match` with one shape.
std::vector<double> whole_shift(const Array& image, const Array& reference);

/// A float64 vector, to a fraction of a pixel. It is NaN where the images have nothing in common.
Array find_shift(const Array& image, const Array& reference);

enum class DriftAnchor : std::uint8_t { first, previous };

/// A row for each frame along the first axis, with its shift from the first that is not blank.
Array find_drift(const Array& movie, DriftAnchor anchor);

}  // namespace pinion
