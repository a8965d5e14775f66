#include "plot/canvas/canvas.hpp"

#include <algorithm>

namespace pinion::plot {

std::uint32_t Colour::pixel() const {
    const auto alpha = static_cast<std::uint32_t>(std::lround(255 * opacity));
    std::uint32_t result = alpha;
    for (int channel = 0; channel < 3; ++channel) {
        result = result << 8U | (part(channel) * alpha + 127) / 255;
    }
    return result;
}

std::vector<double> Pen::pattern() const {
    const double unit = std::max(width, 1.0);
    switch (dash) {
        case Dash::dashed:
            return {3.5 * unit, 3 * unit};
        case Dash::dotted:
            return {0.1 * unit, 2.2 * unit};
        case Dash::dash_dot:
            return {4.5 * unit, 2.5 * unit, 0.1 * unit, 2.5 * unit};
        default:
            return {};
    }
}

double Canvas::sharpened(double place) const {
    return is_vector_ ? place : std::floor(place * resolution_ + 0.5) / resolution_;
}

Box Canvas::sharpened(const Box& box) const {
    return {sharpened(box.left), sharpened(box.top), sharpened(box.right), sharpened(box.bottom)};
}

void Canvas::rule(Point from, Point to, Colour colour) {
    const double width =
        is_vector_ ? 0.8 : std::max(std::round(0.8 * resolution_), 1.0) / resolution_;
    const auto start = [&](double place) { return sharpened(place - width / 2); };
    const Box box{start(std::min(from.x, to.x)), start(std::min(from.y, to.y)),
                  start(std::max(from.x, to.x)) + width, start(std::max(from.y, to.y)) + width};
    fill(box.outline(), colour);
}

void Canvas::frame(const Box& box, Colour colour) {
    const Path corners = box.outline();
    for (std::size_t side = 0; side < corners.size(); ++side) {
        rule(corners[side], corners[(side + 1) % corners.size()], colour);
    }
}

Dots Canvas::dots_covering(const Box& box) const {
    const Box dots{std::floor(box.left * resolution_), std::floor(box.top * resolution_),
                   std::ceil(box.right * resolution_), std::ceil(box.bottom * resolution_)};
    return {{dots.left / resolution_, dots.top / resolution_, dots.right / resolution_,
             dots.bottom / resolution_},
            static_cast<int>(dots.width()),
            static_cast<int>(dots.height())};
}

}  // namespace pinion::plot
