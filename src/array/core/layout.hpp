#pragma once

#include <optional>

#include "array/core/dims.hpp"

namespace pinion {

/// Where an array's elements lie in its storage: at offset + the sum of index times stride.
struct Layout {
    Shape shape;
    Strides strides;
    std::int64_t offset = 0;

    static Layout row_major(const Shape& shape) {
        Layout layout{shape, shape, 0};
        std::int64_t stride = 1;
        for (std::size_t axis = shape.size(); axis-- > 0;) {
            layout.strides[axis] = stride;
            stride *= shape[axis];
        }
        return layout;
    }

    std::size_t rank() const { return shape.size(); }
    std::int64_t size() const { return shape.product(); }

    /// Whether the elements follow each other in row-major order, from any offset.
    bool is_dense() const {
        std::int64_t expected = 1;
        for (std::size_t axis = rank(); axis-- > 0;) {
            if (shape[axis] != 1 && strides[axis] != expected) {
                return size() == 0;
            }
            expected *= shape[axis];
        }
        return true;
    }

    /// Whether some element appears more than once.
    bool is_stretched() const;

    /// Whether every element is the same one.
    bool is_uniform() const;

    /// The least and the greatest position used. The layout must not be empty.
    std::int64_t lowest() const;
    std::int64_t highest() const;

    /// Whether both give the same position for every index.
    bool same_as(const Layout& other) const;

    /// The same elements in row-major order under a shape of the same size, if strides can say so.
    std::optional<Layout> reshaped(const Shape& new_shape) const;
};

}  // namespace pinion
