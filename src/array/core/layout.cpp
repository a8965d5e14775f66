#include "array/core/layout.hpp"

#include <algorithm>

namespace pinion {

bool Layout::is_stretched() const {
    for (std::size_t axis = 0; axis < rank(); ++axis) {
        if (shape[axis] > 1 && strides[axis] == 0) {
            return size() > 0;
        }
    }
    return false;
}

bool Layout::is_uniform() const {
    for (std::size_t axis = 0; axis < rank(); ++axis) {
        if (shape[axis] != 1 && strides[axis] != 0) {
            return false;
        }
    }
    return true;
}

std::int64_t Layout::lowest() const {
    std::int64_t position = offset;
    for (std::size_t axis = 0; axis < rank(); ++axis) {
        position += std::min<std::int64_t>((shape[axis] - 1) * strides[axis], 0);
    }
    return position;
}

std::int64_t Layout::highest() const {
    std::int64_t position = offset;
    for (std::size_t axis = 0; axis < rank(); ++axis) {
        position += std::max<std::int64_t>((shape[axis] - 1) * strides[axis], 0);
    }
    return position;
}

bool Layout::same_as(const Layout& other) const {
    if (offset != other.offset || shape != other.shape) {
        return false;
    }
    for (std::size_t axis = 0; axis < rank(); ++axis) {
        if (shape[axis] != 1 && strides[axis] != other.strides[axis]) {
            return false;
        }
    }
    return true;
}

std::optional<Layout> Layout::reshaped(const Shape& new_shape) const {
    Layout result = row_major(new_shape);
    result.offset = offset;
    if (is_dense()) {
        return result;
    }
    // From the last axis up, deal each evenly spaced run of old axes out to the new ones.
    std::size_t old_axis = rank();
    std::int64_t run = 1;
    std::int64_t stride = 0;
    for (std::size_t axis = new_shape.size(); axis-- > 0;) {
        while (run % new_shape[axis] != 0) {
            --old_axis;
            if (run == 1) {
                stride = strides[old_axis];
            } else if (shape[old_axis] != 1 && strides[old_axis] != run * stride) {
                return std::nullopt;
            }
            run *= shape[old_axis];
        }
        result.strides[axis] = stride;
        stride *= new_shape[axis];
        run /= new_shape[axis];
    }
    return result;
}

}  // namespace pinion
