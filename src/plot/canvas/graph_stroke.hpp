#pragma once

// A line that never turns back along x covers one interval of each thin column. Painting those
// takes a time that follows the area, where Cairo's follows the number of edges in each row.

#include "plot/canvas/canvas.hpp"

namespace pinion::plot {

/// Everything is in dots. The box is made of whole ones, and the path keeps near it.
void paint_graph(Bitmap& bitmap, const Box& clip, const Path& path, double width, Colour colour);

}  // namespace pinion::plot
