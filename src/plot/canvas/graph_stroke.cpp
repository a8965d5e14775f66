#include "plot/canvas/graph_stroke.hpp"

#include <algorithm>

namespace pinion::plot {
namespace {

/// The thin columns across one dot.
constexpr int strips_in_dot = 6;

/// The heights that a line covers in a thin column.
struct Strip {
    double top = unbounded;
    double bottom = -unbounded;

    void add(double from, double to) {
        top = std::min(top, from);
        bottom = std::max(bottom, to);
    }

    double share_of(int row) const {
        return std::max(std::min<double>(bottom, row + 1) - std::max<double>(top, row), 0.0);
    }
};

/// The strips of the dots from `first_dot` on.
struct Strips {
    int first_dot = 0;
    std::vector<Strip> items;
};

/// Those of a line without width, with empty ones for `margin` dots on each side.
Strips strips_along(std::span<const Point> line, int margin) {
    const auto [left, right] = std::ranges::minmax(line, {}, &Point::x);
    const int first_dot = static_cast<int>(std::floor(left.x)) - margin;
    const auto dots = static_cast<std::size_t>(right.x - first_dot) + margin + 1;
    std::vector<Strip> strips(dots * strips_in_dot);
    for (std::size_t i = 1; i < line.size(); ++i) {
        Point from{(line[i - 1].x - first_dot) * strips_in_dot, line[i - 1].y};
        Point to{(line[i].x - first_dot) * strips_in_dot, line[i].y};
        if (from.x > to.x) {
            std::swap(from, to);
        }
        double entry = from.y;
        for (auto strip = static_cast<std::size_t>(from.x); static_cast<double>(strip) <= to.x;
             ++strip) {
            const auto edge = static_cast<double>(strip + 1);
            const double exit =
                edge > to.x ? to.y : std::lerp(from.y, to.y, (edge - from.x) / (to.x - from.x));
            strips[strip].add(std::min(entry, exit), std::max(entry, exit));
            entry = exit;
        }
    }
    return {first_dot, std::move(strips)};
}

/// What a round pen covers that follows `centre`.
std::vector<Strip> widened(const std::vector<Strip>& centre, double radius) {
    std::vector<Strip> wide(centre.size());
    const auto reach = static_cast<std::size_t>(radius * strips_in_dot);
    for (std::size_t apart = 0; apart <= reach; ++apart) {
        const double aside = static_cast<double>(apart) / strips_in_dot;
        const double rise = std::sqrt(std::max(radius * radius - aside * aside, 0.0));
        for (std::size_t i = apart; i < centre.size(); ++i) {
            wide[i].add(centre[i - apart].top - rise, centre[i - apart].bottom + rise);
            wide[i - apart].add(centre[i].top - rise, centre[i].bottom + rise);
        }
    }
    return wide;
}

/// Two channels at a time, where `weight` is out of 256.
std::uint32_t blended(std::uint32_t under, std::uint32_t over, std::uint32_t weight) {
    constexpr std::uint32_t pair = 0x00FF00FF;
    const auto mix = [&](std::uint32_t a, std::uint32_t b) {
        return ((a & pair) * (256 - weight) + (b & pair) * weight) >> 8U & pair;
    };
    return mix(under, over) | mix(under >> 8U, over >> 8U) << 8U;
}

void paint_column(Bitmap& bitmap, const Box& clip, int column, std::span<const Strip> strips,
                  Colour colour) {
    Strip any;
    Strip all{-unbounded, unbounded};
    for (const Strip& strip : strips) {
        any.add(strip.top, strip.bottom);
        all = {std::max(all.top, strip.top), std::min(all.bottom, strip.bottom)};
    }
    const auto row_at = [&](double y) {
        return static_cast<int>(std::clamp(y, clip.top, clip.bottom));
    };
    const std::uint32_t ink = Colour{colour.rgb}.pixel();
    const int end = row_at(any.bottom + 1);
    for (int row = row_at(any.top); row < end; ++row) {
        double covered = 1;
        if (row < all.top || row + 1 > all.bottom) {
            covered = 0;
            for (const Strip& strip : strips) {
                covered += strip.share_of(row) / strips_in_dot;
            }
        }
        std::uint32_t& pixel = bitmap.at(column, row);
        pixel = blended(pixel, ink, static_cast<std::uint32_t>(256.5 * covered * colour.opacity));
    }
}

}  // namespace

void paint_graph(Bitmap& bitmap, const Box& clip, const Path& path, double width, Colour colour) {
    for (const std::span<const Point> line : pieces_of(path)) {
        const Strips centre = strips_along(line, static_cast<int>(width / 2) + 1);
        const std::vector<Strip> wide = widened(centre.items, width / 2);
        int column = centre.first_dot;
        for (std::size_t first = 0; first < wide.size(); first += strips_in_dot, ++column) {
            if (column >= clip.left && column < clip.right) {
                paint_column(bitmap, clip, column, std::span(wide).subspan(first, strips_in_dot),
                             colour);
            }
        }
    }
}

}  // namespace pinion::plot
