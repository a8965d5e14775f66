#include "array/shape/rearrange.hpp"

#include <algorithm>

#include "array/core/placement.hpp"
#include "array/indexing/write.hpp"
#include "array/operations/elementwise.hpp"
#include "array/shape/create.hpp"
#include "array/shape/join.hpp"
#include "array/shape/views.hpp"
#include "base/bounds.hpp"
#include "base/error.hpp"

namespace pinion {
namespace {

// The array of `shape` that takes, along each axis, the positions that `source(axis)` gives.
template <class Source>
Array remap(const Array& array, const Shape& shape, const Source& source) {
    if (checked_size(shape) == 0) {
        return full(Scalar(array.type()), shape).with_channels_of(array);
    }
    Array offsets = 0;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        offsets = offsets + along_axis(source(axis) * array.strides()[axis], axis, shape);
    }
    return gather(array, offsets).with_channels_of(array);
}

// Brings positions that lie outside 0 to extent - 1 back inside.
Array fold_back(const Array& index, std::int64_t extent, Border border) {
    if (border == Border::nearest || extent == 1) {
        return minimum(maximum(index, 0), extent - 1);
    }
    if (border == Border::wrap) {
        return apply(op::modulo, index, extent);
    }
    const std::int64_t period = border == Border::reflect ? 2 * extent : 2 * extent - 2;
    const Array phase = apply(op::modulo, index, period);
    return minimum(phase, (border == Border::reflect ? period - 1 : period) - phase);
}

Shape padded_shape(const Array& array, const Dims& before, const Dims& after) {
    Shape shape = array.shape();
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        check_at_least("width", std::min(before[axis], after[axis]), 0);
        shape[axis] += checked_size({before[axis]}) + checked_size({after[axis]});
    }
    return shape;
}

}  // namespace

Array flip(const Array& array, const Axes& axes) {
    Array result = array;
    for (const std::int64_t resolved : resolve_axes(axes, array.rank())) {
        const auto axis = static_cast<std::size_t>(resolved);
        result = narrow(result, axis, array.extent(axis) - 1, array.extent(axis), -1);
    }
    return result;
}

Array roll(const Array& array, const Dims& shifts, const Axes& axes) {
    if (shifts.size() != 1 && shifts.size() != axes.size()) {
        throw Error({"VALUE", "SHAPE"},
                    "expected one shift, or one for each of {} axes, but got {}", axes.size(),
                    shifts.size());
    }
    resolve_axes(axes, array.rank());
    Array result = array;
    for (std::size_t i = 0; array.size() > 0 && i < axes.size(); ++i) {
        const std::size_t axis = resolve_axis(axes[i], array.rank());
        const std::int64_t extent = array.extent(axis);
        const std::int64_t shift = (shifts[shifts.size() == 1 ? 0 : i] % extent + extent) % extent;
        if (shift > 0) {
            result = concatenate(narrow(result, axis, extent - shift, shift),
                                 narrow(result, axis, 0, extent - shift), axes[i]);
        }
    }
    return result;
}

Array pad(const Array& array, Dims before, Dims after, Border border, const Array& value) {
    if (array.has_channels() && before.size() + 1 == array.rank()) {
        before.push_back(0);
        after.push_back(0);
    }
    if (before.size() != array.rank()) {
        throw Error({"VALUE", "SHAPE"},
                    "expected one width, or one for each of {} axes, but got {}: for unequal "
                    "sides give a pair for each axis, as in {{{{0 3}}}}",
                    array.rank(), before.size());
    }
    const Shape shape = padded_shape(array, before, after);
    if (border == Border::constant) {
        const Array margins = stretch(adopt(value, array.type()), shape);
        Array inside = margins.view(Layout::row_major(shape));
        for (std::size_t axis = 0; axis < shape.size(); ++axis) {
            inside = narrow(inside, axis, before[axis], array.extent(axis));
        }
        return patched(margins, inside.layout(), array).with_channels_of(array);
    }
    if (array.size() == 0 && checked_size(shape) > 0) {
        throw Error({"VALUE", "EMPTY"}, "an empty array has no elements to pad with");
    }
    return remap(array, shape, [&](std::size_t axis) {
        return fold_back(positions(shape[axis]) - before[axis], array.extent(axis), border);
    });
}

Array tile(const Array& array, Dims counts) {
    Array source = array;
    while (source.rank() < counts.size()) {
        source = insert_axis(source, 0);
    }
    while (counts.size() < source.rank()) {
        counts.insert(0, 1);
    }
    // Each repetition is an axis of stride 0, just outside the axis that it repeats.
    Shape shape;
    Layout repeated{{}, {}, source.offset()};
    const auto add_axis = [&](std::int64_t extent, std::int64_t stride) {
        if (extent != 1 || repeated.shape.empty()) {
            repeated.shape.push_back(extent);
            repeated.strides.push_back(stride);
        }
    };
    for (std::size_t axis = 0; axis < source.rank(); ++axis) {
        shape.push_back(checked_size({counts[axis], source.extent(axis)}));
        add_axis(counts[axis], 0);
        add_axis(source.extent(axis), source.strides()[axis]);
    }
    checked_size(shape);
    return reshape(copy(source.view(repeated)), shape)
        .with_mark(array.has_channels() && counts.back() == 1 ? array.mark() : Mark::none);
}

}  // namespace pinion
