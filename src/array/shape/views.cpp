#include "array/shape/views.hpp"

#include "array/operations/elementwise.hpp"
#include "base/error.hpp"

namespace pinion {
namespace {

bool is_last(const Array& array, std::size_t axis) {
    return axis + 1 == array.rank();
}

}  // namespace

Array reshape(const Array& array, const Shape& shape) {
    if (checked_size(shape) != array.size()) {
        throw Error({"VALUE", "SHAPE"}, "can't reshape {} elements to {}, which has {}",
                    array.size(), describe(shape), shape.product());
    }
    const bool marked = array.has_channels() && shape.back() == array.shape().back();
    if (const std::optional<Layout> layout = array.layout().reshaped(shape)) {
        return array.view(*layout, marked);
    }
    return copy(array).view(Layout::row_major(shape), marked);
}

Array flat(const Array& array) {
    return reshape(array, {array.size()});
}

Array permute(const Array& array, const Axes& order) {
    if (order.size() != array.rank()) {
        throw Error({"VALUE", "AXIS"}, "expected {} axes but got {}", array.rank(), order.size());
    }
    resolve_axes(order, array.rank());
    Layout layout{{}, {}, array.offset()};
    std::size_t axis = 0;
    for (const std::int64_t source : order) {
        axis = resolve_axis(source, array.rank());
        layout.shape.push_back(array.extent(axis));
        layout.strides.push_back(array.strides()[axis]);
    }
    return array.view(layout, array.has_channels() && is_last(array, axis));
}

Array swap_axes(const Array& array, std::size_t first, std::size_t second) {
    Axes order = all_axes(array.rank());
    std::swap(order[first], order[second]);
    return permute(array, order);
}

Array transpose(const Array& array, std::int64_t first, std::int64_t second) {
    const std::size_t rank = std::max<std::size_t>(array.rank(), 2);
    const std::size_t from = resolve_axis(first, rank);
    const std::size_t to = resolve_axis(second, rank);
    if (from == to || array.is_scalar()) {
        return array;
    }
    if (array.rank() == 1) {
        return insert_axis(array, 0).with_mark(Mark::row);
    }
    if (array.is_row()) {
        return layer(array, 0, 0);
    }
    return swap_axes(array, from, to);
}

bool can_stretch(const Shape& from, const Shape& to) {
    if (from.size() > to.size()) {
        return false;
    }
    const std::size_t added = to.size() - from.size();
    for (std::size_t axis = 0; axis < from.size(); ++axis) {
        if (from[axis] != 1 && from[axis] != to[added + axis]) {
            return false;
        }
    }
    return true;
}

Array stretch(const Array& array, const Shape& shape) {
    checked_size(shape);
    if (!can_stretch(array.shape(), shape)) {
        throw Error({"VALUE", "SHAPE"}, "can't stretch {} to {}: only an extent of 1 can grow",
                    describe(array.shape()), describe(shape));
    }
    Layout layout{shape, Strides::filled(shape.size(), 0), array.offset()};
    const std::size_t added = shape.size() - array.rank();
    for (std::size_t axis = 0; axis < array.rank(); ++axis) {
        if (array.extent(axis) != 1) {
            layout.strides[added + axis] = array.strides()[axis];
        }
    }
    return array.view(layout, array.has_channels() && shape.back() == array.shape().back());
}

Array narrow(const Array& array, std::size_t axis, std::int64_t start, std::int64_t count,
             std::int64_t step) {
    Layout layout = array.layout();
    layout.shape[axis] = count;
    if (count > 0) {
        layout.offset += start * layout.strides[axis];
    }
    if (count > 1) {
        layout.strides[axis] *= step;
    }
    return array.view(layout, array.has_channels());
}

Array layer(const Array& array, std::size_t axis, std::int64_t position) {
    Layout layout = array.layout();
    layout.offset += position * layout.strides[axis];
    if (array.rank() == 1) {
        layout.shape[0] = 1;
        return array.view(layout).with_mark(Mark::scalar);
    }
    layout.shape.erase(axis);
    layout.strides.erase(axis);
    return array.view(layout, array.has_channels() && !is_last(array, axis));
}

Array insert_axis(const Array& array, std::size_t axis) {
    Layout layout = array.layout();
    layout.shape.insert(axis, 1);
    layout.strides.insert(axis, 1);
    return array.view(layout, array.has_channels() && axis < array.rank());
}

Array squeeze(const Array& array) {
    Layout layout{{}, {}, array.offset()};
    for (std::size_t axis = 0; axis < array.rank(); ++axis) {
        if (array.extent(axis) != 1) {
            layout.shape.push_back(array.extent(axis));
            layout.strides.push_back(array.strides()[axis]);
        }
    }
    if (layout.shape.empty()) {
        return array.view({{1}, {1}, array.offset()}).with_mark(Mark::scalar);
    }
    return array.view(layout, array.has_channels() && array.shape().back() != 1);
}

Array along_axis(const Array& vector, std::size_t axis, const Shape& shape) {
    Layout layout{shape, Strides::filled(shape.size(), 0), vector.offset()};
    layout.strides[axis] = vector.strides()[0];
    return vector.view(layout);
}

Array as_vector(const Array& array, std::string_view what) {
    if (without_ones(array.shape()).size() > 1) {
        throw Error({"VALUE", "SHAPE"}, "{} must be a vector, but has shape {}", what,
                    describe(array.shape()));
    }
    return flat(array);
}

}  // namespace pinion
