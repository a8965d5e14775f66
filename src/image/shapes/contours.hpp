#pragma once

#include <optional>
#include <vector>

#include "array/core/array.hpp"

namespace pinion {

/// The lines along which a 2-D image has the value `level`, by default the middle of its range.
/// Each is a float64 matrix with a row and a column for each point; a closed one ends with its
/// first. With a `connectivity` of 2, pixels above the level that touch at a corner share a line.
std::vector<Array> find_contours(const Array& image, std::optional<double> level,
                                 std::int64_t connectivity);

}  // namespace pinion
