#pragma once

// Places on a drawing, in pixels of 1/96 inch from its top left.

#include <cmath>
#include <limits>
#include <span>
#include <vector>

namespace pinion::plot {

inline constexpr double nowhere = std::numeric_limits<double>::quiet_NaN();
inline constexpr double unbounded = std::numeric_limits<double>::infinity();

struct Point {
    double x = nowhere;
    double y = nowhere;

    bool is_gap() const { return std::isnan(x) || std::isnan(y); }
    bool operator==(const Point&) const = default;
};

inline constexpr Point gap;

/// Points that straight lines join, except at a gap.
using Path = std::vector<Point>;

struct Size {
    double width = 0;
    double height = 0;
};

struct Box {
    double left = 0;
    double top = 0;
    double right = 0;
    double bottom = 0;

    double width() const { return right - left; }
    double height() const { return bottom - top; }
    Point centre() const { return {(left + right) / 2, (top + bottom) / 2}; }
    Box grown(double by) const { return {left - by, top - by, right + by, bottom + by}; }
    Path outline() const { return {{left, top}, {right, top}, {right, bottom}, {left, bottom}}; }

    bool contains(Point point) const {
        return point.x >= left && point.x <= right && point.y >= top && point.y <= bottom;
    }
};

inline double distance(Point a, Point b) {
    return std::hypot(a.x - b.x, a.y - b.y);
}

/// Shortens a line to its part within the box, and gives whether it has one.
bool cut_to(const Box& box, Point& from, Point& to);

/// The parts of a path within the box. Cairo, and readers of SVG, go wrong far from the page.
Path clipped(const Path& path, const Box& box);

/// What lies between the gaps.
std::vector<std::span<const Point>> pieces_of(const Path& path);

}  // namespace pinion::plot
