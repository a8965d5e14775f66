#include "array/core/dims.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace pinion {

Dims Dims::filled(std::size_t count, std::int64_t value) {
    Dims dims;
    for (std::size_t i = 0; i < count; ++i) {
        dims.push_back(value);
    }
    return dims;
}

void Dims::insert(std::size_t axis, std::int64_t value) {
    push_back(value);
    std::rotate(begin() + axis, end() - 1, end());
}

void Dims::erase(std::size_t axis) {
    std::rotate(begin() + axis, begin() + axis + 1, end());
    --size_;
}

bool Dims::contains(std::int64_t value) const {
    return std::find(begin(), end(), value) != end();
}

void Dims::too_many_axes() {
    throw Error({"LIMIT", "RANK"}, "an array may have at most {} axes", max_rank);
}

std::string describe(const Shape& shape) {
    std::string text;
    for (const std::int64_t extent : shape) {
        text += (text.empty() ? "" : "x") + std::to_string(extent);
    }
    return text;
}

std::int64_t checked_size(const Shape& shape) {
    // Leaves room to count the bytes of the widest type in 64 bits.
    constexpr std::int64_t most_elements = std::int64_t{1} << 56;
    if (shape.empty()) {
        throw Error({"VALUE", "SHAPE"}, "a shape needs at least one extent");
    }
    std::int64_t bound = 1;
    for (const std::int64_t extent : shape) {
        if (extent < 0) {
            throw Error({"VALUE", "SHAPE"}, "bad extent \"{}\": must be 0 or more", extent);
        }
        if (extent > most_elements / bound) {
            throw Error({"LIMIT", "SIZE"}, "shape {} is too large: an array may have {} elements",
                        describe(shape), most_elements);
        }
        bound *= std::max<std::int64_t>(extent, 1);
    }
    return shape.product();
}

std::size_t resolve_axis(std::int64_t axis, std::size_t rank) {
    const auto count = static_cast<std::int64_t>(rank);
    if (axis < -count || axis >= count) {
        throw Error({"VALUE", "AXIS"}, "bad axis \"{}\": array has {} dimension{}", axis, rank,
                    rank == 1 ? "" : "s");
    }
    return static_cast<std::size_t>(axis < 0 ? axis + count : axis);
}

Axes resolve_axes(const Axes& axes, std::size_t rank) {
    Axes resolved;
    for (const std::int64_t axis : axes) {
        const auto index = static_cast<std::int64_t>(resolve_axis(axis, rank));
        if (resolved.contains(index)) {
            throw Error({"VALUE", "AXIS"}, "axis {} is given twice", index);
        }
        const auto* const place = std::upper_bound(resolved.begin(), resolved.end(), index);
        resolved.insert(static_cast<std::size_t>(place - resolved.begin()), index);
    }
    return resolved;
}

Axes all_axes(std::size_t rank) {
    Axes axes;
    for (std::size_t axis = 0; axis < rank; ++axis) {
        axes.push_back(static_cast<std::int64_t>(axis));
    }
    return axes;
}

Shape without_ones(const Shape& shape) {
    Shape rest;
    for (const std::int64_t extent : shape) {
        if (extent != 1) {
            rest.push_back(extent);
        }
    }
    return rest;
}

}  // namespace pinion
