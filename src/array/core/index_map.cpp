#include "array/core/index_map.hpp"

#include <algorithm>
#include <cstdlib>

#include "array/core/loops.hpp"

namespace pinion {
namespace {

// The least and the greatest index that a map reaches along each axis.
struct Reach {
    Dims lowest;
    Dims highest;

    Reach(const IndexMap& map, const Shape& domain) : lowest(map.origin), highest(map.origin) {
        for (std::size_t axis = 0; axis < domain.size(); ++axis) {
            const std::int64_t span = map.steps[axis] * (domain[axis] - 1);
            (span < 0 ? lowest : highest)[static_cast<std::size_t>(map.axes[axis])] += span;
        }
    }
};

IndexMap constant_map(const Dims& origin, std::size_t rank) {
    return {origin, Axes::filled(rank, 0), Dims::filled(rank, 0)};
}

}  // namespace

IndexMap IndexMap::identity(const Shape& shape) {
    IndexMap map = constant_map(Dims::filled(shape.size(), 0), shape.size());
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        if (shape[axis] != 1) {
            map.axes[axis] = static_cast<std::int64_t>(axis);
            map.steps[axis] = 1;
        }
    }
    return map;
}

std::optional<IndexMap> IndexMap::of_view(const Layout& view, const Shape& shape) {
    if (view.offset < 0 || view.offset >= shape.product()) {
        return std::nullopt;
    }
    const Strides spacing = Layout::row_major(shape).strides;
    IndexMap map = constant_map(shape, view.rank());
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        map.origin[axis] = view.offset / spacing[axis] % shape[axis];
    }
    for (std::size_t axis = 0; axis < view.rank(); ++axis) {
        const std::int64_t stride = view.strides[axis];
        if (view.shape[axis] == 1 || stride == 0) {
            continue;
        }
        std::size_t along = 0;
        while (spacing[along] > std::abs(stride)) {
            ++along;
        }
        if (stride % spacing[along] != 0) {
            return std::nullopt;
        }
        map.axes[axis] = static_cast<std::int64_t>(along);
        map.steps[axis] = stride / spacing[along];
    }
    const Reach reach(map, view.shape);
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        if (reach.lowest[axis] < 0 || reach.highest[axis] >= shape[axis]) {
            return std::nullopt;
        }
    }
    return map;
}

IndexMap IndexMap::then(const IndexMap& next) const {
    IndexMap result = constant_map(next.origin, axes.size());
    for (std::size_t axis = 0; axis < origin.size(); ++axis) {
        result.origin[static_cast<std::size_t>(next.axes[axis])] += origin[axis] * next.steps[axis];
    }
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        const auto between = static_cast<std::size_t>(axes[axis]);
        result.steps[axis] = steps[axis] * next.steps[between];
        result.axes[axis] = result.steps[axis] != 0 ? next.axes[between] : 0;
    }
    return result;
}

Layout IndexMap::pull_back(const Layout& layout, const Shape& domain) const {
    Layout result{domain, steps, layout.offset};
    for (std::size_t axis = 0; axis < origin.size(); ++axis) {
        result.offset += origin[axis] * layout.strides[axis];
    }
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        result.strides[axis] *= layout.strides[static_cast<std::size_t>(axes[axis])];
    }
    return result;
}

bool IndexMap::fills_box() const {
    Axes taken;
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        if (steps[axis] == 0) {
            continue;
        }
        if (std::abs(steps[axis]) != 1 || taken.contains(axes[axis])) {
            return false;
        }
        taken.push_back(axes[axis]);
    }
    return true;
}

// Axes that the layout spaces evenly count as one, so the view may run across them.
std::optional<Layout> compose(const Layout& layout, const Layout& view) {
    const Loops runs = merge_axes(layout.shape, all_axes(layout.rank()), std::array{&layout});
    if (runs.size() == 0) {
        return Layout{view.shape, Strides::filled(view.rank(), 0), layout.offset};
    }
    Layout merged{runs.extents, runs.extents, layout.offset};
    for (std::size_t run = 0; run < runs.size(); ++run) {
        merged.strides[run] = runs.stride(layout, run);
    }
    const std::optional<IndexMap> map = IndexMap::of_view(view, runs.extents);
    return map ? std::optional(map->pull_back(merged, view.shape)) : std::nullopt;
}

bool may_overlap(const Layout& a, const Layout& b, const Shape& shape) {
    if (a.highest() < b.lowest() || b.highest() < a.lowest()) {
        return false;
    }
    const std::optional<IndexMap> first = IndexMap::of_view(a, shape);
    const std::optional<IndexMap> second = IndexMap::of_view(b, shape);
    if (!first || !second) {
        return true;
    }
    const Reach one(*first, a.shape);
    const Reach other(*second, b.shape);
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        if (one.highest[axis] < other.lowest[axis] || other.highest[axis] < one.lowest[axis]) {
            return false;
        }
    }
    return true;
}

}  // namespace pinion
