#include "plot/canvas/geometry.hpp"

#include <algorithm>

namespace pinion::plot {
namespace {

/// Moves `end` along its line to `other`, until its coordinate `along` is between the limits.
void draw_in(Point& end, Point other, double Point::*along, double low, double high) {
    const auto across = along == &Point::x ? &Point::y : &Point::x;
    const double edge = std::clamp(end.*along, low, high);
    if (edge != end.*along) {
        const double share = (edge - other.*along) / (end.*along - other.*along);
        end.*across = other.*across + (end.*across - other.*across) * share;
        end.*along = edge;
    }
}

bool cut_along(double Point::*along, double low, double high, Point& from, Point& to) {
    if (std::max(from.*along, to.*along) < low || std::min(from.*along, to.*along) > high) {
        return false;
    }
    draw_in(from, to, along, low, high);
    draw_in(to, from, along, low, high);
    return true;
}

}  // namespace

bool cut_to(const Box& box, Point& from, Point& to) {
    return !from.is_gap() && !to.is_gap() && cut_along(&Point::x, box.left, box.right, from, to) &&
           cut_along(&Point::y, box.top, box.bottom, from, to);
}

Path clipped(const Path& path, const Box& box) {
    Path parts;
    for (std::size_t i = 1; i < path.size(); ++i) {
        Point from = path[i - 1];
        Point to = path[i];
        if (!cut_to(box, from, to)) {
            continue;
        }
        if (parts.empty() || parts.back() != from) {
            parts.insert(parts.end(), {gap, from});
        }
        parts.push_back(to);
    }
    return parts;
}

std::vector<std::span<const Point>> pieces_of(const Path& path) {
    std::vector<std::span<const Point>> pieces;
    std::size_t start = 0;
    for (std::size_t i = 0; i <= path.size(); ++i) {
        if (i == path.size() || path[i].is_gap()) {
            if (i > start) {
                pieces.push_back(std::span(path).subspan(start, i - start));
            }
            start = i + 1;
        }
    }
    return pieces;
}

}  // namespace pinion::plot
