#pragma once

// Each kind of canvas, as a function from a drawing to what it makes.

#include <functional>

#include "plot/canvas/canvas.hpp"

namespace pinion::plot {

using Drawing = std::function<void(Canvas&)>;

/// It starts transparent.
Bitmap draw_bitmap(Size size, double resolution, const Drawing& drawing);

/// These give the bytes of a file, in which text is text.
std::string draw_pdf(Size size, double resolution, const Drawing& drawing);
std::string draw_svg(Size size, double resolution, const Drawing& drawing);

std::string png_of(const Bitmap& bitmap);
std::string base64_of(const std::string& bytes);

}  // namespace pinion::plot
