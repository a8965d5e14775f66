#include "image/label/label.hpp"

#include <algorithm>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "base/bounds.hpp"
#include "base/error.hpp"
#include "image/channels.hpp"
#include "image/checks.hpp"
#include "image/image.hpp"
#include "image/label/components.hpp"
#include "image/label/planes.hpp"

namespace pinion {
namespace {

// Enough for full connectivity in ten dimensions.
constexpr std::size_t most_neighbour_rows = 10'000;

constexpr std::uint32_t first_along(std::size_t axis) {
    return 1U << axis;
}

constexpr std::uint32_t last_along(std::size_t axis) {
    return 1U << (16 + axis);
}

// Adds `row`, and the rows that up to `steps` further steps along the axes before `axes` reach.
void add_neighbours(RowGrid& grid, NeighbourRow row, std::size_t axes, std::int64_t steps) {
    if (row.rows_back > 0) {
        if (grid.neighbours.size() == most_neighbour_rows) {
            throw Error({"LIMIT", "SIZE"},
                        "the connectivity is too high for {} axes: a row may touch {} earlier ones",
                        grid.extents.size() + 1, most_neighbour_rows);
        }
        row.is_diagonal = steps > 0;
        grid.neighbours.push_back(row);
    }
    std::int64_t stride = 1;
    for (std::size_t axis = 0; axis < axes && steps > 0; ++axis) {
        add_neighbours(grid, {row.rows_back + stride, row.blocking_edges | first_along(axis)}, axis,
                       steps - 1);
        // Only after a step back along a slower axis does a step forward lead to an earlier row.
        if (row.rows_back > 0) {
            add_neighbours(grid, {row.rows_back - stride, row.blocking_edges | last_along(axis)},
                           axis, steps - 1);
        }
        stride *= grid.extents[axis];
    }
}

void check_mask(const Array& mask, std::int64_t connectivity) {
    check_planes(mask);
    check_connectivity(connectivity, mask);
}

Array as_mask(const Array& image) {
    return cast(image, DType::boolean);
}

// Pixels of which only equal ones join. Whole numbers may be labels, whatever their type.
Array as_objects(const Array& pixels) {
    if (is_exact(pixels.type())) {
        return pixels;
    }
    evaluate(pixels);
    return cast(pixels, has_fractions(pixels) ? DType::boolean : DType::int64);
}

Array sift_plane(const Components& components, Sieve sieve) {
    const Array& pixels = components.pixels;
    // The grid has no axes of extent 1, along which every pixel is on the border.
    if (sieve.counted == Sieve::Counted::on_border && pixels.shape().contains(1)) {
        sieve.counted = Sieve::Counted::all;
    }
    Device* const device = choose_device(pixels.size(), DType::int32,
                                         {&pixels, sieve.marker ? &*sieve.marker : &pixels});
    return device != nullptr ? sift_on_device(*device, components, sieve)
                             : sift_on_host(components, sieve);
}

// The image where the sieve gives true, and zero elsewhere.
Array sift_objects(const Array& image, std::int64_t connectivity, const Sieve& sieve) {
    check_mask(image, connectivity);
    return by_planes(image, image.type(), [&](std::int64_t channel) {
        const Array pixels = plane(image, channel);
        evaluate(pixels);
        const Array kept = sift_plane({as_objects(pixels), {pixels.shape(), connectivity}}, sieve);
        return image.type() == DType::boolean ? kept
                                              : where(kept, pixels, Array(Scalar(image.type())));
    });
}

}  // namespace

RowGrid::RowGrid(const Shape& shape, std::int64_t connectivity)
    : size(shape.product()), extents(without_ones(shape)) {
    if (!extents.empty()) {
        width = extents.back();
        extents.erase(extents.size() - 1);
    }
    std::reverse(extents.begin(), extents.end());
    add_neighbours(*this, {}, extents.size(), connectivity);
}

std::uint32_t RowGrid::edges(std::int64_t row) const {
    std::uint32_t found = 0;
    for (std::size_t axis = 0; axis < extents.size(); ++axis) {
        const std::int64_t at = row % extents[axis];
        found |= at == 0 ? first_along(axis) : 0;
        found |= at == extents[axis] - 1 ? last_along(axis) : 0;
        row /= extents[axis];
    }
    return found;
}

bool has_fractions(const Array& pixels) {
    return any_of(pixels - apply(op::floor, pixels) != 0);
}

Array label(const Array& mask, std::int64_t connectivity) {
    check_mask(mask, connectivity);
    return by_planes(mask, DType::int32, [&](std::int64_t channel) {
        const Array pixels = as_objects(plane(mask, channel));
        const Components components{pixels, {pixels.shape(), connectivity}};
        Device* const device = choose_device(pixels);
        return device != nullptr ? label_on_device(*device, components) : label_on_host(components);
    });
}

Array keep_marked(const Array& mask, const Array& marker, std::int64_t connectivity) {
    check_mask(mask, connectivity);
    check_image(marker);
    check_same_shape(mask, marker, "marker");
    return by_planes(mask, DType::boolean, [&](std::int64_t channel) {
        const Array pixels = as_objects(plane(mask, channel));
        const Array marks = as_mask(plane(marker.with_channels_of(mask), channel));
        return sift_plane({pixels, {pixels.shape(), connectivity}},
                          {.counted = Sieve::Counted::marked, .marker = marks, .heavy = true});
    });
}

Array fill_holes(const Array& mask, std::int64_t connectivity) {
    check_mask(mask, connectivity);
    return by_planes(mask, DType::boolean, [&](std::int64_t channel) {
        const Array pixels = as_mask(plane(mask, channel));
        return sift_plane({pixels, {pixels.shape(), connectivity}, true},
                          {.counted = Sieve::Counted::on_border, .light = true, .elsewhere = true});
    });
}

Array remove_small(const Array& image, std::int64_t least, std::int64_t connectivity) {
    check_at_least("number of pixels", least, 0);
    return sift_objects(image, connectivity,
                        {.least_heavy = std::min(least, most_plane_pixels + 1), .heavy = true});
}

Array clear_border(const Array& image, std::int64_t connectivity) {
    return sift_objects(image, connectivity, {.counted = Sieve::Counted::on_border, .light = true});
}

}  // namespace pinion
