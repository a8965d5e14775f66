#pragma once

// Walking several arrays of one shape together, in as few nested loops as their strides allow.

#include <span>

#include "array/core/layout.hpp"

namespace pinion {

/// Nested loops, outermost first. Loop `i` takes its strides from axis `axes[i]` of each layout.
struct Loops {
    Dims extents;
    Axes axes;

    std::size_t size() const { return extents.size(); }

    std::int64_t stride(const Layout& layout, std::size_t loop) const {
        return layout.strides[static_cast<std::size_t>(axes[loop])];
    }

    void erase(std::size_t loop) {
        extents.erase(loop);
        axes.erase(loop);
    }
};

/// Loops over `axes` in that order. Axes of extent 1 go, and neighbours that every layout spaces
/// evenly become one.
Loops merge_axes(const Shape& shape, const Axes& axes, std::span<const Layout* const> layouts);

}  // namespace pinion
