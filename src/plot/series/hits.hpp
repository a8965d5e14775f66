#pragma once

// Where very many points, or the lines between them, fall on a grid.

#include "array/core/array.hpp"
#include "plot/axes/axis.hpp"

namespace pinion::plot {

/// The area of `grid` starts at 0, and has a unit for each cell. Gives int32 rows by columns, on
/// the host: each cell's number of points or, if they are joined, 1 where a line crosses it.
/// The vectors are dense, and float32 or float64. Only the grid leaves their device.
Array count_hits(const Array& x, const Array& y, const Frame& grid, bool is_joined);

}  // namespace pinion::plot
