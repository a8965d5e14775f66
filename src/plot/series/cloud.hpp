#pragma once

// Too many points to draw one by one. They are counted in the cells of a grid, and the marker or
// the pen is then stamped on each cell that has any.

#include "array/core/array.hpp"
#include "plot/series/marks.hpp"

namespace pinion::plot {

struct Stamp {
    Marker marker = Marker::circle;
    double size = 1;
    Colour colour;
    /// Whether it is drawn along the lines between the points, as a pen is.
    bool is_joined = false;
};

/// The vectors are dense, and float32 or float64.
void draw_cloud(Canvas& canvas, const Frame& frame, const Array& x, const Array& y,
                const Stamp& stamp);

}  // namespace pinion::plot
