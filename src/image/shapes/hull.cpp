#include "image/shapes/hull.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "array/operations/elementwise.hpp"
#include "array/scan/compact.hpp"
#include "array/shape/create.hpp"
#include "array/table/groups.hpp"
#include "image/channels.hpp"
#include "image/label/planes.hpp"
#include "image/shapes/framed.hpp"
#include "image/shapes/polygon.hpp"
#include "image/shapes/polyhedron.hpp"

namespace pinion {
namespace {

struct Objects {
    /// In rising order.
    Array labels;
    /// For each, a run from its first to its last pixel in each row.
    std::vector<PixelRuns> rows;
};

// Only the ends of runs come to the host.
Objects find_objects(const Array& labels) {
    const Framed framed(labels);
    const Array pixels = framed.ahead(0);
    const Array starts = find_nonzero(pixels != 0 && pixels != framed.ahead(-1));
    const Array names = to_host(elements_at(pixels, starts));
    const Groups groups = find_groups(std::array{names});

    const Array firsts = dense_on_host(starts);
    const Array lasts = dense_on_host(find_nonzero(pixels != 0 && pixels != framed.ahead(1)));
    const Array members = dense_on_host(groups.members);
    const auto* const first = firsts.host_data<std::int64_t>();
    const auto* const last = lasts.host_data<std::int64_t>();
    const auto* const member = members.host_data<std::int64_t>();
    const std::int64_t row_stride = framed.strides()[labels.rank() - 2];
    const std::int64_t slice_stride = labels.rank() == 3 ? framed.strides()[0] : INT64_MAX;

    std::vector<PixelRuns> objects(groups.count());
    for (std::int64_t i = 0, count = firsts.size(); i < count; ++i) {
        const PixelRun run{first[i] / slice_stride, first[i] % slice_stride / row_stride,
                           first[i] % row_stride, last[i] % row_stride};
        PixelRuns& rows = objects[member[i]];
        if (rows.empty() || rows.back().slice != run.slice || rows.back().row != run.row) {
            rows.push_back(run);
        }
        rows.back().last = run.last;
    }
    return {elements_at(names, groups.firsts), std::move(objects)};
}

// Whether one end of a run reaches no further out than the line between those above and below it.
bool is_tucked_in(const PixelRuns& runs, std::size_t i, std::int64_t outward) {
    if (i == 0 || i + 1 == runs.size() || runs[i - 1].slice != runs[i + 1].slice ||
        runs[i - 1].row + 2 != runs[i + 1].row) {
        return false;
    }
    const auto reach = [&](const PixelRun& run) { return outward > 0 ? run.last : -run.first; };
    return 2 * reach(runs[i]) <= reach(runs[i - 1]) + reach(runs[i + 1]);
}

// The middles of the sides of those pixels at the ends of the runs that could hold up a hull.
std::vector<HalfPoint> outer_points(const PixelRuns& runs, std::size_t rank) {
    std::vector<HalfPoint> points;
    for (std::size_t i = 0; i < runs.size(); ++i) {
        const std::int64_t slice = 2 * runs[i].slice;
        const std::int64_t row = 2 * runs[i].row;
        for (const std::int64_t outward : {-1, 1}) {
            if (is_tucked_in(runs, i, outward)) {
                continue;
            }
            const std::int64_t column = 2 * (outward > 0 ? runs[i].last : runs[i].first);
            points.push_back({slice, row, column + outward});
            points.push_back({slice, row - 1, column});
            points.push_back({slice, row + 1, column});
            if (rank == 3) {
                points.push_back({slice - 1, row, column});
                points.push_back({slice + 1, row, column});
            }
        }
    }
    return points;
}

PixelRuns filled_hull(const PixelRuns& runs, std::size_t rank) {
    return rank == 2 ? fill_polygon(convex_polygon(outer_points(runs, rank)))
                     : Polyhedron(outer_points(runs, rank)).fill();
}

using Position = std::array<double, 3>;

// In the units of the spacing. In 2-D they are in order round the hull.
std::vector<Position> hull_corners(const PixelRuns& runs, const std::vector<double>& spacing) {
    const std::size_t rank = spacing.size();
    const std::vector<HalfPoint> corners = rank == 2
                                               ? convex_polygon(outer_points(runs, rank))
                                               : Polyhedron(outer_points(runs, rank)).corners();
    std::vector<Position> positions(corners.size());
    for (std::size_t i = 0; i < corners.size(); ++i) {
        for (std::size_t axis = 3 - rank; axis < 3; ++axis) {
            const auto halves = static_cast<double>(corners[i][axis] - corners[0][axis]);
            positions[i][axis] = halves / 2 * spacing[axis + rank - 3];
        }
    }
    return positions;
}

// A hull has so few corners that their pairs cost about as much as its pixels.
double greatest_width(const std::vector<Position>& corners) {
    double greatest = 0;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        for (const Position& other : std::span(corners).first(i)) {
            const double z = other[0] - corners[i][0];
            const double y = other[1] - corners[i][1];
            const double x = other[2] - corners[i][2];
            greatest = std::max(greatest, z * z + y * y + x * x);
        }
    }
    return std::sqrt(greatest);
}

// A polygon is narrowest when it lies on one of its edges.
double least_width(const std::vector<Position>& corners) {
    double least = std::numeric_limits<double>::infinity();
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const Position& from = corners[i];
        const Position& to = corners[(i + 1) % corners.size()];
        const double y = to[1] - from[1];
        const double x = to[2] - from[2];
        double farthest = 0;
        for (const Position& other : corners) {
            farthest = std::max(farthest, y * (other[2] - from[2]) - x * (other[1] - from[1]));
        }
        least = std::min(least, farthest / std::hypot(y, x));
    }
    return least;
}

Array fill_hulls(const Array& labels) {
    const Objects objects = find_objects(labels);
    if (objects.rows.empty()) {
        return labels;
    }
    constexpr std::int32_t nobody = -1;
    const std::size_t rank = labels.rank();
    Array owners(DType::int32, labels.shape());
    auto* const owner = owners.writable_host_data<std::int32_t>();
    std::fill_n(owner, owners.size(), nobody);
    for (auto object = static_cast<std::int32_t>(objects.rows.size()) - 1; object >= 0; --object) {
        for (const PixelRun& run : filled_hull(objects.rows[object], rank)) {
            const std::int64_t row = run.slice * labels.extent(rank - 2) + run.row;
            std::fill_n(owner + row * labels.extent(rank - 1) + run.first, run.last - run.first + 1,
                        object);
        }
    }
    const Array names = elements_at(objects.labels, cast(maximum(owners, 0), DType::int64));
    return where(labels == 0 && owners != nobody, names, labels);
}

}  // namespace

Array convex_hull(const Array& labels) {
    check_planes(labels);
    if (spatial_rank(labels) != 2 && spatial_rank(labels) != 3) {
        throw Error({"VALUE", "SHAPE"},
                    "convex_hull needs a 2-D or 3-D image, but this one has {} spatial axes",
                    spatial_rank(labels));
    }
    return by_planes(labels, labels.type(),
                     [&](std::int64_t channel) { return fill_hulls(plane(labels, channel)); });
}

Array hull_areas(const Array& labels) {
    std::vector<std::int64_t> areas;
    for (const PixelRuns& rows : find_objects(labels).rows) {
        std::int64_t& area = areas.emplace_back();
        for (const PixelRun& run : filled_hull(rows, labels.rank())) {
            area += run.last - run.first + 1;
        }
    }
    return vector_of(areas);
}

FeretDiameters feret_diameters(const Array& labels, const std::vector<double>& spacing) {
    std::vector<double> greatest;
    std::vector<double> least;
    for (const PixelRuns& rows : find_objects(labels).rows) {
        const auto corners = hull_corners(filled_hull(rows, labels.rank()), spacing);
        greatest.push_back(greatest_width(corners));
        if (labels.rank() == 2) {
            least.push_back(least_width(corners));
        }
    }
    return {vector_of(greatest), vector_of(least)};
}

}  // namespace pinion
