#pragma once

// Convex hulls of objects in 2-D and 3-D. A hull goes round the middles of its pixels' sides, and
// holds the pixels whose centres are in it.

#include <vector>

#include "array/core/array.hpp"

namespace pinion {

/// With each object's hull filled with its label. Only zeros change, and the lowest label wins.
Array convex_hull(const Array& labels);

// These give a vector with an element for each value but 0 in `labels`, in rising order.

/// The number of pixels in each hull, as int64.
Array hull_areas(const Array& labels);

struct FeretDiameters {
    Array greatest;
    /// Only in 2-D.
    Array least;
};

/// The widths of each filled hull, between parallel lines or planes that touch it.
FeretDiameters feret_diameters(const Array& labels, const std::vector<double>& spacing);

}  // namespace pinion
