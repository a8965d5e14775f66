#include "plot/series/marks.hpp"

#include <array>

namespace pinion::plot {
namespace {

/// For a size of 2, with areas that look alike.
Path marker_shape(Marker marker) {
    switch (marker) {
        case Marker::square:
            return Box{-0.9, -0.9, 0.9, 0.9}.outline();
        case Marker::triangle:
            return {{0, -1.3}, {1.2, 0.8}, {-1.2, 0.8}};
        case Marker::diamond:
            return {{0, -1.3}, {1.3, 0}, {0, 1.3}, {-1.3, 0}};
        case Marker::plus:
            return {{-1.2, 0}, {1.2, 0}, gap, {0, -1.2}, {0, 1.2}};
        default:
            return {{-1, -1}, {1, 1}, gap, {-1, 1}, {1, -1}};
    }
}

}  // namespace

Colour usual_colour(std::size_t turn) {
    constexpr std::array<std::uint32_t, 10> colours{0x1F6FC4, 0xEE7A12, 0x2A9D55, 0xD1343F,
                                                    0x8458C8, 0x8C5A3C, 0xDB61A8, 0x68707A,
                                                    0xB0A318, 0x17AFC4};
    return {colours[turn % colours.size()]};
}

void draw_marker(Canvas& canvas, Point centre, Marker marker, double size, Colour colour) {
    if (marker == Marker::circle) {
        canvas.disc(centre, size / 2, colour);
        return;
    }
    Path shape = marker_shape(marker);
    for (Point& point : shape) {
        point = {centre.x + point.x * size / 2, centre.y + point.y * size / 2};
    }
    if (marker == Marker::plus || marker == Marker::cross) {
        canvas.stroke(shape, {colour, size / 5});
    } else {
        canvas.fill(shape, colour);
    }
}

void Errors::widen(Extent& extent, std::size_t index, double value, Scale scale) const {
    if (!empty()) {
        extent.add(level_of(value - below[index], scale));
        extent.add(level_of(value + above[index], scale));
        extent.is_whole = false;
    }
}

void draw_error_bar(Canvas& canvas, const Frame& frame, const Errors& errors, std::size_t index,
                    Point values, double Point::*along, Colour colour) {
    const Point centre = frame.place(values);
    if (errors.empty() || centre.is_gap()) {
        return;
    }
    constexpr double cap = 2.5;
    const bool is_upright = along == &Point::y;
    const Mapping& mapping = is_upright ? frame.y : frame.x;
    const Point half_cap = is_upright ? Point{cap, 0} : Point{0, cap};
    Path bar;
    for (const double value :
         {values.*along - errors.below[index], values.*along + errors.above[index]}) {
        // An end that the scale lacks, such as 0 on a logarithmic one, is out of sight.
        const double level = level_of(value, mapping.scale());
        const double beyond = value > 0 ? unbounded : -unbounded;
        Point end = centre;
        end.*along = mapping.place(std::isnan(level) && !std::isnan(value) ? beyond : level);
        bar.insert(bar.end(), {centre,
                               end,
                               gap,
                               {end.x - half_cap.x, end.y - half_cap.y},
                               {end.x + half_cap.x, end.y + half_cap.y},
                               gap});
    }
    if (const Path seen = clipped(bar, frame.area.grown(1)); !seen.empty()) {
        canvas.stroke(seen, {colour, 1.1});
    }
}

}  // namespace pinion::plot
