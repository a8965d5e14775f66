#include "image/shapes/polygon.hpp"

#include <algorithm>

namespace pinion {
namespace {

bool turns_left(const HalfPoint& a, const HalfPoint& b, const HalfPoint& c) {
    return (b[1] - a[1]) * (c[2] - a[2]) > (b[2] - a[2]) * (c[1] - a[1]);
}

}  // namespace

// Andrew's monotone chain: down one side, and back up the other.
std::vector<HalfPoint> convex_polygon(std::vector<HalfPoint> points) {
    std::sort(points.begin(), points.end());
    std::vector<HalfPoint> corners;
    for (int side = 0; side < 2; ++side) {
        const std::size_t settled = corners.size();
        for (const HalfPoint& point : points) {
            while (corners.size() >= settled + 2 &&
                   !turns_left(corners[corners.size() - 2], corners.back(), point)) {
                corners.pop_back();
            }
            corners.push_back(point);
        }
        corners.pop_back();
        std::reverse(points.begin(), points.end());
    }
    return corners;
}

PixelRuns fill_polygon(std::span<const HalfPoint> corners) {
    const auto [highest, lowest] = std::minmax_element(corners.begin(), corners.end());
    const std::int64_t top_row = quotient_above((*highest)[1], 2);
    PixelRuns runs;
    for (std::int64_t row = top_row; 2 * row <= (*lowest)[1]; ++row) {
        runs.push_back({0, row, INT64_MAX, INT64_MIN});
    }
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const auto [top, bottom] = std::minmax(corners[i], corners[(i + 1) % corners.size()]);
        const std::int64_t height = bottom[1] - top[1];
        if (height == 0) {
            continue;
        }
        for (std::int64_t row = quotient_above(top[1], 2); 2 * row <= bottom[1]; ++row) {
            const std::int64_t crossing =
                top[2] * height + (bottom[2] - top[2]) * (2 * row - top[1]);
            PixelRun& run = runs[row - top_row];
            run.first = std::min(run.first, quotient_above(crossing, 2 * height));
            run.last = std::max(run.last, quotient_below(crossing, 2 * height));
        }
    }
    std::erase_if(runs, [](const PixelRun& run) { return run.first > run.last; });
    return runs;
}

}  // namespace pinion
