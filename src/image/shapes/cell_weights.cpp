#include "image/shapes/cell_weights.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numbers>
#include <numeric>

#include "image/shapes/square_cuts.hpp"

namespace pinion {
namespace {

using Vector = std::array<double, 3>;

bool has_bit(std::size_t bits, std::size_t bit) {
    return (bits >> bit & 1) != 0;
}

Vector corner_of_cell(std::size_t corner, const std::vector<double>& spacing) {
    Vector position{};
    for (std::size_t axis = 0; axis < spacing.size(); ++axis) {
        position[axis] = has_bit(corner, axis) ? spacing[axis] : 0;
    }
    return position;
}

double length_of(const Vector& vector) {
    return std::hypot(vector[0], vector[1], vector[2]);
}

// For the line from corner 0 to each other corner, the share of all directions that are nearest to
// it or to one of its mirror images. Even steps in angle and height cover a sphere evenly.
std::vector<double> direction_shares(const std::vector<double>& spacing) {
    const int angles = spacing.size() == 2 ? 4096 : 128;
    const int heights = spacing.size() == 2 ? 1 : 128;
    std::vector<Vector> lines(std::size_t{1} << spacing.size());
    for (std::size_t corner = 1; corner < lines.size(); ++corner) {
        const Vector line = corner_of_cell(corner, spacing);
        const double length = length_of(line);
        lines[corner] = {line[0] / length, line[1] / length, line[2] / length};
    }
    std::vector<double> shares(lines.size());
    for (int i = 0; i < angles; ++i) {
        const double angle = (i + 0.5) / angles * std::numbers::pi / 2;
        for (int j = 0; j < heights; ++j) {
            const double height = heights == 1 ? 0 : (j + 0.5) / heights;
            const double radius = std::sqrt(1 - height * height);
            const Vector direction{radius * std::cos(angle), radius * std::sin(angle), height};
            const auto nearness = [&](const Vector& line) {
                return std::inner_product(line.begin(), line.end(), direction.begin(), 0.0);
            };
            const auto nearest = std::max_element(
                lines.begin(), lines.end(),
                [&](const Vector& a, const Vector& b) { return nearness(a) < nearness(b); });
            shares[nearest - lines.begin()] += 1.0 / (angles * heights);
        }
    }
    return shares;
}

/// The two corners of an edge of the cube, the lower first.
using CubeEdge = std::pair<std::size_t, std::size_t>;

// For each edge that the surface crosses, the next on its way round the cube's faces.
std::map<CubeEdge, CubeEdge> cuts_of_cube(std::size_t pattern) {
    std::map<CubeEdge, CubeEdge> next;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::size_t w = std::size_t{1} << axis;
        const std::size_t u = std::size_t{1} << (axis + 1) % 3;
        const std::size_t v = std::size_t{1} << (axis + 2) % 3;
        using Ring = std::array<std::size_t, 4>;
        for (const Ring& ring : {Ring{0, u, u + v, v}, Ring{w, w + v, w + u + v, w + u}}) {
            std::array<bool, 4> is_inside{};
            std::transform(ring.begin(), ring.end(), is_inside.begin(),
                           [&](std::size_t corner) { return has_bit(pattern, corner); });
            const auto edge = [&](std::size_t side) -> CubeEdge {
                return std::minmax(ring[side], ring[(side + 1) % 4]);
            };
            for_each_cut(is_inside,
                         [&](std::size_t from, std::size_t to) { next[edge(from)] = edge(to); });
        }
    }
    return next;
}

double triangle_area(const Vector& a, const Vector& b, const Vector& c) {
    Vector normal{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::size_t i = (axis + 1) % 3;
        const std::size_t j = (axis + 2) % 3;
        normal[axis] = (b[i] - a[i]) * (c[j] - a[j]) - (b[j] - a[j]) * (c[i] - a[i]);
    }
    return length_of(normal) / 2;
}

// A loop that is not flat can be spanned in several ways. The largest fan of triangles does not
// depend on the order of the axes, and has the area of the classic tables.
double spanned_area(std::vector<Vector> loop) {
    double largest = 0;
    for (std::size_t turn = 0; turn < loop.size(); ++turn) {
        double area = 0;
        for (std::size_t i = 2; i < loop.size(); ++i) {
            area += triangle_area(loop[0], loop[i - 1], loop[i]);
        }
        largest = std::max(largest, area);
        std::rotate(loop.begin(), loop.begin() + 1, loop.end());
    }
    return largest;
}

}  // namespace

std::vector<double> crofton_weights(const std::vector<double>& spacing) {
    const std::vector<double> shares = direction_shares(spacing);
    const std::size_t corners = shares.size();
    // The boundary is pi / 2, or in space 2, times the crossings for each unit of the lines'
    // spacing. A share is spread over the mirror images of its line and the cells that have each:
    // in all, half as many as there are corners.
    const double factor = (corners == 4 ? std::numbers::pi : 4) / static_cast<double>(corners);
    const double volume = std::accumulate(spacing.begin(), spacing.end(), 1.0, std::multiplies());
    std::vector<double> weights(std::size_t{1} << corners);
    for (std::size_t a = 0; a < corners; ++a) {
        for (std::size_t b = 0; b < a; ++b) {
            const double weight =
                factor * shares[a ^ b] * volume / length_of(corner_of_cell(a ^ b, spacing));
            for (std::size_t pattern = 0; pattern < weights.size(); ++pattern) {
                weights[pattern] += has_bit(pattern, a) != has_bit(pattern, b) ? weight : 0;
            }
        }
    }
    return weights;
}

std::vector<double> mesh_weights(const std::vector<double>& spacing) {
    const auto middle = [&](const CubeEdge& edge) {
        const Vector a = corner_of_cell(edge.first, spacing);
        const Vector b = corner_of_cell(edge.second, spacing);
        return Vector{(a[0] + b[0]) / 2, (a[1] + b[1]) / 2, (a[2] + b[2]) / 2};
    };
    std::vector<double> weights(256);
    for (std::size_t pattern = 0; pattern < weights.size(); ++pattern) {
        std::map<CubeEdge, CubeEdge> next = cuts_of_cube(pattern);
        while (!next.empty()) {
            std::vector<Vector> loop;
            for (auto cut = next.begin(); cut != next.end();) {
                const CubeEdge to = cut->second;
                loop.push_back(middle(to));
                next.erase(cut);
                cut = next.find(to);
            }
            weights[pattern] += spanned_area(std::move(loop));
        }
    }
    return weights;
}

}  // namespace pinion
