#pragma once

// How a series looks, and what is drawn at each of its points.

#include "plot/axes/axis.hpp"
#include "plot/canvas/canvas.hpp"

namespace pinion::plot {

/// `automatic` is a circle where a line's samples are far apart, and otherwise nothing.
enum class Marker : std::uint8_t {
    none,
    automatic,
    circle,
    square,
    triangle,
    diamond,
    plus,
    cross
};

struct Style {
    std::string label;
    /// With no width, the points are not joined.
    Pen pen;
    Marker marker = Marker::none;
    double marker_size = 0;
};

/// The colours that series take in turn.
Colour usual_colour(std::size_t turn);

void draw_marker(Canvas& canvas, Point centre, Marker marker, double size, Colour colour);

/// How far each value of a series may be wrong, or nothing.
struct Errors {
    std::vector<double> below;
    std::vector<double> above;

    bool empty() const { return below.empty(); }

    /// Adds the ends of a value's bar, if it has one.
    void widen(Extent& extent, std::size_t index, double value, Scale scale) const;
};

/// Draws the bar of the point at `index`, along its x or its y, if it has one.
void draw_error_bar(Canvas& canvas, const Frame& frame, const Errors& errors, std::size_t index,
                    Point values, double Point::*along, Colour colour);

}  // namespace pinion::plot
