#pragma once

// A figure as pixels, and as a file.

#include "array/core/array.hpp"
#include "plot/canvas/formats.hpp"
#include "plot/figure/layout.hpp"

namespace pinion::plot {

/// uint8 RGB, with a pixel for each of the figure's.
Array pixels_of(const Layout& layout, Size size);

/// PNG, SVG or PDF, by the path's extension. `dpi` is that of what is made of dots: all of a PNG,
/// and the images and clouds of the others.
void save(const Drawing& drawing, Size size, const std::string& path, std::optional<double> dpi);
void save(Figure& figure, const std::string& path, std::optional<double> dpi);

}  // namespace pinion::plot
