#include "image/shapes/polyhedron.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "image/shapes/polygon.hpp"

namespace pinion {
namespace {

HalfPoint step_between(const HalfPoint& from, const HalfPoint& to) {
    return {to[0] - from[0], to[1] - from[1], to[2] - from[2]};
}

// Each row's bounds come from the faces at its two ends.
PixelRuns join_bounds(PixelRuns bounds) {
    const auto place = [](const PixelRun& run) { return std::tie(run.slice, run.row); };
    std::sort(bounds.begin(), bounds.end(),
              [&](const PixelRun& a, const PixelRun& b) { return place(a) < place(b); });
    PixelRuns runs;
    for (const PixelRun& bound : bounds) {
        if (runs.empty() || place(runs.back()) != place(bound)) {
            runs.push_back(bound);
        }
        runs.back().first = std::min(runs.back().first, bound.first);
        runs.back().last = std::max(runs.back().last, bound.last);
    }
    std::erase_if(runs, [](const PixelRun& run) { return run.first > run.last; });
    return runs;
}

}  // namespace

Polyhedron::Polyhedron(std::vector<HalfPoint> points)
    : points_(std::move(points)), face_from_(points_.size()) {
    // The two sides of a triangle, of which the fourth point is above one.
    add_face({0, 1, 2}, 1);
    add_face({2, 1, 0}, 0);
    take_in(3, height(faces_[0], 3) > 0 ? 0 : 1);
    std::vector<std::size_t> all(points_.size());
    std::iota(all.begin(), all.end(), 0);
    hand_out(all, 0);

    for (std::size_t i = 0; i < faces_.size(); ++i) {
        const Face& face = faces_[i];
        const auto highest = std::max_element(
            face.waiting.begin(), face.waiting.end(),
            [&](std::size_t a, std::size_t b) { return height(face, a) < height(face, b); });
        if (highest != face.waiting.end()) {
            take_in(*highest, i);
        }
    }
    std::erase_if(faces_, [](const Face& face) { return face.is_buried; });
}

void Polyhedron::add_face(const std::array<std::size_t, 3>& corners, std::size_t neighbour) {
    const HalfPoint u = step_between(points_[corners[0]], points_[corners[1]]);
    const HalfPoint v = step_between(points_[corners[0]], points_[corners[2]]);
    const HalfPoint normal{u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2],
                           u[0] * v[1] - u[1] * v[0]};
    faces_.push_back({corners, {neighbour, neighbour, neighbour}, normal});
}

std::int64_t Polyhedron::height(const Face& face, std::size_t point) const {
    const HalfPoint step = step_between(points_[face.corners[0]], points_[point]);
    return face.normal[0] * step[0] + face.normal[1] * step[1] + face.normal[2] * step[2];
}

void Polyhedron::hand_out(const std::vector<std::size_t>& points, std::size_t first_face) {
    for (const std::size_t point : points) {
        for (Face& face : std::span(faces_).subspan(first_face)) {
            if (!face.is_buried && height(face, point) > 0) {
                face.waiting.push_back(point);
                break;
            }
        }
    }
}

std::vector<std::size_t> Polyhedron::bury(std::size_t apex, std::size_t start) {
    std::vector<std::size_t> buried{start};
    faces_[start].is_buried = true;
    for (std::size_t i = 0; i < buried.size(); ++i) {
        for (const std::size_t neighbour : faces_[buried[i]].neighbours) {
            if (!faces_[neighbour].is_buried && height(faces_[neighbour], apex) > 0) {
                faces_[neighbour].is_buried = true;
                buried.push_back(neighbour);
            }
        }
    }
    return buried;
}

// A cone from the apex to the rim of the faces below it takes their place.
void Polyhedron::take_in(std::size_t apex, std::size_t start) {
    const std::vector<std::size_t> buried = bury(apex, start);
    const std::size_t first_new = faces_.size();
    for (const std::size_t old : buried) {
        for (std::size_t edge = 0; edge < 3; ++edge) {
            const std::size_t from = faces_[old].corners[edge];
            const std::size_t to = faces_[old].corners[(edge + 1) % 3];
            const std::size_t beyond = faces_[old].neighbours[edge];
            if (Face& kept = faces_[beyond]; !kept.is_buried) {
                const auto* const shared = std::find(kept.corners.begin(), kept.corners.end(), to);
                kept.neighbours[shared - kept.corners.begin()] = faces_.size();
                face_from_[from] = faces_.size();
                add_face({from, to, apex}, beyond);
            }
        }
    }
    for (std::size_t face = first_new; face < faces_.size(); ++face) {
        const std::size_t next = face_from_[faces_[face].corners[1]];
        faces_[face].neighbours[1] = next;
        faces_[next].neighbours[2] = face;
    }
    for (const std::size_t old : buried) {
        hand_out(std::exchange(faces_[old].waiting, {}), first_new);
    }
}

std::vector<HalfPoint> Polyhedron::corners() const {
    std::vector<bool> is_listed(points_.size());
    std::vector<HalfPoint> listed;
    for (const Face& face : faces_) {
        for (const std::size_t corner : face.corners) {
            if (!is_listed[corner]) {
                is_listed[corner] = true;
                listed.push_back(points_[corner]);
            }
        }
    }
    return listed;
}

// A face bounds the rows that pass through it, which are the pixels of its shadow.
PixelRuns Polyhedron::fill() const {
    PixelRuns bounds;
    for (const Face& face : faces_) {
        const HalfPoint& normal = face.normal;
        if (normal[2] == 0) {
            continue;
        }
        std::array<HalfPoint, 3> shadow{};
        for (std::size_t i = 0; i < 3; ++i) {
            shadow[i] = {0, points_[face.corners[i]][0], points_[face.corners[i]][1]};
        }
        const HalfPoint& corner = points_[face.corners[0]];
        const std::int64_t sign = normal[2] > 0 ? 1 : -1;
        const std::int64_t divisor = 2 * sign * normal[2];
        for (const PixelRun& rows : fill_polygon(shadow)) {
            const std::int64_t slice = rows.row;
            for (std::int64_t row = rows.first; row <= rows.last; ++row) {
                const std::int64_t crossing =
                    sign * (normal[0] * (corner[0] - 2 * slice) +
                            normal[1] * (corner[1] - 2 * row) + normal[2] * corner[2]);
                bounds.push_back({slice, row, quotient_above(crossing, divisor),
                                  quotient_below(crossing, divisor)});
            }
        }
    }
    return join_bounds(std::move(bounds));
}

}  // namespace pinion
