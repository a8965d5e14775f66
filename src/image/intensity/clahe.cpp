#include "image/intensity/clahe.hpp"

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/scan/cumulative.hpp"
#include "array/shape/views.hpp"
#include "base/arithmetic.hpp"
#include "base/error.hpp"
#include "image/channels.hpp"
#include "image/intensity/levels.hpp"
#include "image/samples.hpp"

namespace pinion {
namespace {

constexpr std::int64_t default_tiles = 8;
constexpr std::int64_t most_tile_bins = 65536;
// A sample blends 2^rank tables.
constexpr std::size_t most_axes = 6;

// How tiles lie along one axis. The vectors have an element for each position along it, and give
// tiles as offsets among all the tiles' bins.
struct TiledAxis {
    Array own;
    // The tiles whose centres surround the position, and the weight of the second.
    Array before;
    Array after;
    Array weight;
};

// Tiles share the axis evenly, so that none is left with too few samples for a histogram.
TiledAxis tile_axis(const Shape& shape, std::size_t axis, std::int64_t tiles, std::int64_t stride) {
    const std::int64_t extent = shape[axis];
    const Array centre = (positions(extent) * 2 + 1) * tiles;
    const Array past_first = maximum(centre - extent, 0);
    const Array before = past_first / (2 * extent);
    const auto offsets = [&](const Array& tile) { return cast(tile * stride, DType::int32); };
    const std::array vectors{offsets(centre / (2 * extent)), offsets(before),
                             offsets(minimum(before + 1, tiles - 1)),
                             cast(past_first % (2 * extent), DType::float32) / (2 * extent)};
    evaluate(vectors);
    return {along_axis(vectors[0], axis, shape), along_axis(vectors[1], axis, shape),
            along_axis(vectors[2], axis, shape), along_axis(vectors[3], axis, shape)};
}

// Bins cover all of uint8, and the finite samples of any other type.
Array bin_numbers(const Array& plane, std::int64_t bins) {
    if (plane.type() == DType::uint8) {
        return apply(op::shift_right, cast(plane, DType::int32) * bins, 8);
    }
    const Interval range = finite_range(plane).value_or(Interval{});
    const double width = range.high - range.low;
    const double slope = width > 0 ? static_cast<double>(bins) / width : 0;
    const Array position = (cast(plane, working_type(plane.type())) - range.low) * slope;
    return minimum(maximum(cast(position, DType::int32), 0), bins - 1);
}

// From counts of tiles x bins, the share of each tile's samples up to each bin, after clipping.
Array clipped_shares(const Array& counts, double clip) {
    const Shape& shape = counts.shape();
    const auto last_column = [&](const Array& sums) {
        return stretch(narrow(sums, 1, shape[1] - 1, 1), shape);
    };
    const Array samples = spread(reduce(Reduction::sum, counts, {1}), shape, {1});
    const Array limit = maximum(cast(cast(samples, DType::float64) * clip, DType::int64), 1);
    const Array kept = cumulative_sum(minimum(counts, limit), 1);
    const Array bins_so_far = along_axis(positions(shape[1]) + 1, 1, shape);
    const Array total = kept * shape[1] + (samples - last_column(kept)) * bins_so_far;
    return cast(total, DType::float32) / cast(samples * shape[1], DType::float32);
}

Array blend(const Array& shares, const Array& offsets, std::span<const TiledAxis> axes) {
    if (axes.empty()) {
        return gather(shares, offsets);
    }
    const Array before = blend(shares, offsets + axes[0].before, axes.subspan(1));
    const Array after = blend(shares, offsets + axes[0].after, axes.subspan(1));
    return before + (after - before) * axes[0].weight;
}

Array equalize_tiles(const Array& plane, const Dims& tiles, double clip, std::int64_t bins) {
    evaluate(plane);
    const Array bin = bin_numbers(plane, bins);
    const Strides strides = Layout::row_major(tiles).strides;
    std::vector<TiledAxis> axes;
    Array slot = bin;
    for (std::size_t axis = 0; axis < plane.rank(); ++axis) {
        axes.push_back(tile_axis(plane.shape(), axis, tiles[axis], strides[axis] * bins));
        slot = slot + axes.back().own;
    }
    const std::int64_t slots = tiles.product() * bins;
    const DType slot_type = Scalar(slots - 1).fits(DType::uint16) ? DType::uint16 : DType::int32;
    const Array counts = count_values(cast(slot, slot_type), slots);
    const Array shares = clipped_shares(reshape(counts, {tiles.product(), bins}), clip);

    const DType type = plane.type();
    const Array share = cast(blend(shares, bin, axes), working_type(type));
    const Array result = round_to(share * full_scale(type).as<double>(), type);
    return is_exact(type) ? result : where(apply(op::is_nan, plane), plane, result);
}

Dims tile_counts(const Array& image, const std::optional<Dims>& size) {
    Dims tiles = spatial_shape(image);
    const Dims extents = size ? window_size(*size, image) : Dims{};
    for (std::size_t axis = 0; axis < tiles.size(); ++axis) {
        tiles[axis] =
            size ? divide_up(tiles[axis], extents[axis]) : std::min(tiles[axis], default_tiles);
    }
    return tiles;
}

}  // namespace

Array clahe(const Array& image, const std::optional<Dims>& size, double clip, std::int64_t bins) {
    check_image(image);
    if (!(clip > 0 && clip <= 1)) {
        throw Error({"VALUE", "RANGE"}, "bad clip \"{}\": must be above 0 and at most 1", clip);
    }
    check_bin_count(bins, most_tile_bins);
    if (spatial_rank(image) > most_axes) {
        throw Error({"LIMIT", "RANK"}, "clahe takes at most {} spatial axes", most_axes);
    }
    const Dims tiles = tile_counts(image, size);
    if (image.size() == 0) {
        return image;
    }
    if (tiles.product() > most_bins / bins) {
        throw Error({"LIMIT", "SIZE"}, "{} tiles of {} bins are over the limit of {} bins in all",
                    describe(tiles), bins, most_bins);
    }
    return for_each_plane(
        image, [&](const Array& plane) { return equalize_tiles(plane, tiles, clip, bins); });
}

}  // namespace pinion
