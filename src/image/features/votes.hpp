#pragma once

// Hough transforms of the non-zero pixels of a 2-D mask.

#include "array/core/array.hpp"

namespace pinion {

/// uint32, with a column for each angle, in radians. The middle row is for a distance of 0, and
/// each counts the pixels whose `column * cos(angle) + row * sin(angle)` rounds to its own.
Array line_votes(const Array& mask, const Array& angles);

/// float32, with a plane for each radius: the share of the circle about each pixel that is set.
Array circle_votes(const Array& mask, const Array& radii);

}  // namespace pinion
