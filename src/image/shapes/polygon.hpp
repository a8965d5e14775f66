#pragma once

// Convex polygons in slice 0.

#include <span>

#include "image/shapes/half_point.hpp"

namespace pinion {

/// The corners of the points' convex hull, in order round it. The points are not all in one line.
std::vector<HalfPoint> convex_polygon(std::vector<HalfPoint> points);

/// The pixels whose centres are in a convex polygon, or on its edge.
PixelRuns fill_polygon(std::span<const HalfPoint> corners);

}  // namespace pinion
