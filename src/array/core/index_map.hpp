#pragma once

#include <optional>

#include "array/core/layout.hpp"

namespace pinion {

/// Turns an index into one shape, the domain, into an index into another. Each axis of the domain
/// steps along one axis of the other, as it does in a slice, a transpose or a stretch.
struct IndexMap {
    /// The index that 0, 0, ... becomes.
    Dims origin;
    /// For each axis of the domain, the axis that it steps along, and how far. With a step of 0,
    /// the axis is 0.
    Axes axes;
    Dims steps;

    static IndexMap identity(const Shape& shape);

    /// The map of a view into row-major elements of `shape`; nothing if an axis of the view runs
    /// across several of the shape's, as after `flat`.
    static std::optional<IndexMap> of_view(const Layout& view, const Shape& shape);

    /// This map, and then `next`.
    IndexMap then(const IndexMap& next) const;

    /// `layout` as the domain sees it. Where the map leaves the layout's shape, so does the result.
    Layout pull_back(const Layout& layout, const Shape& domain) const;

    /// Whether it steps by 1 or -1, and along no axis twice: so its image is a box.
    bool fills_box() const;

    bool operator==(const IndexMap& other) const = default;
};

/// `layout` as seen through a view of its elements in row-major order, if strides can say so.
std::optional<Layout> compose(const Layout& layout, const Layout& view);

/// Whether two views into row-major elements of `shape` may have an element in common.
bool may_overlap(const Layout& a, const Layout& b, const Shape& shape);

}  // namespace pinion
