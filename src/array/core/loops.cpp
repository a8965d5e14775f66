#include "array/core/loops.hpp"

#include <algorithm>

namespace pinion {

Loops merge_axes(const Shape& shape, const Axes& axes, std::span<const Layout* const> layouts) {
    Loops loops;
    for (const std::int64_t signed_axis : axes) {
        const auto axis = static_cast<std::size_t>(signed_axis);
        if (shape[axis] == 1) {
            continue;
        }
        const auto continues = [&](const Layout* layout) {
            return loops.stride(*layout, loops.size() - 1) == layout->strides[axis] * shape[axis];
        };
        if (loops.size() > 0 && std::all_of(layouts.begin(), layouts.end(), continues)) {
            loops.extents.back() *= shape[axis];
            loops.axes.back() = signed_axis;
        } else {
            loops.extents.push_back(shape[axis]);
            loops.axes.push_back(signed_axis);
        }
    }
    return loops;
}

}  // namespace pinion
