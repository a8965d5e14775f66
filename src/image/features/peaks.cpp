#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_map>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/reduce/statistics.hpp"
#include "array/scan/compact.hpp"
#include "array/shape/create.hpp"
#include "array/shape/views.hpp"
#include "array/sort/sort.hpp"
#include "base/bounds.hpp"
#include "base/error.hpp"
#include "image/features/features.hpp"
#include "image/image.hpp"
#include "image/label/label.hpp"
#include "image/morphology/grey.hpp"
#include "image/samples.hpp"

namespace pinion {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

Array over_channel(Reduction reduction, const Array& image) {
    const Axes axes = all_axes(spatial_rank(image));
    return spread(reduce(reduction, image, axes), image.shape(), axes);
}

/// Keeps peaks `distance` apart, in blocks so small that each holds at most one.
class Spacer {
public:
    Spacer(const Array& image, const Dims& distance)
        : layout_(Layout::row_major(image.shape())),
          spatial_rank_(spatial_rank(image)),
          distance_(distance) {}

    /// Keeps the peak at a position unless one that was kept is too near.
    bool admit(std::int64_t position) {
        Dims at = layout_.shape;
        std::int64_t block = 0;
        for (std::size_t axis = 0; axis < at.size(); ++axis) {
            at[axis] = position / layout_.strides[axis] % layout_.shape[axis];
            block +=
                at[axis] / (axis < spatial_rank_ ? distance_[axis] : 1) * layout_.strides[axis];
        }
        return !is_crowded(at, block, 0) && kept_.emplace(block, position).second;
    }

private:
    // Tries this block, and those next to it along the axes from `axis` on.
    bool is_crowded(const Dims& at, std::int64_t block, std::size_t axis) const {
        if (axis < spatial_rank_) {
            const std::int64_t stride = layout_.strides[axis];
            const bool has_next =
                (at[axis] / distance_[axis] + 1) * distance_[axis] < layout_.shape[axis];
            return is_crowded(at, block, axis + 1) ||
                   (at[axis] >= distance_[axis] && is_crowded(at, block - stride, axis + 1)) ||
                   (axis > 0 && has_next && is_crowded(at, block + stride, axis + 1));
        }
        const auto other = kept_.find(block);
        bool is_near = other != kept_.end();
        for (std::size_t i = 0; is_near && i < spatial_rank_; ++i) {
            const std::int64_t coordinate = other->second / layout_.strides[i] % layout_.shape[i];
            is_near = std::abs(coordinate - at[i]) < distance_[i];
        }
        return is_near;
    }

    Layout layout_;
    std::size_t spatial_rank_;
    Dims distance_;
    std::unordered_map<std::int64_t, std::int64_t> kept_;
};

// Without the plateaus of which only a part is in `is_top`, as a ledge below a higher pixel is.
Array whole_plateaus(const Array& is_top, const Array& samples) {
    const Array lowest(
        Scalar(samples.type() == DType::boolean ? 0 : -infinity).cast(samples.type()));
    const Array others = where(is_top, lowest, samples).with_channels_of(samples);
    const Array goes_on = dilate(others, StructuringElement::box({3}, samples)) == samples;
    const auto connectivity = static_cast<std::int64_t>(spatial_rank(samples));
    return is_top && !keep_marked(is_top, goes_on, connectivity);
}

// The position nearest to the mean of some. Of several, it is the first.
std::int64_t middle_of(const std::vector<std::int64_t>& members, const Layout& layout) {
    std::vector<double> distances(members.size());
    for (std::size_t axis = 0; axis < layout.shape.size(); ++axis) {
        const auto coordinate = [&](std::int64_t position) {
            const std::int64_t at = position / layout.strides[axis] % layout.shape[axis];
            return static_cast<double>(at);
        };
        double total = 0;
        for (const std::int64_t member : members) {
            total += coordinate(member);
        }
        for (std::size_t i = 0; i < members.size(); ++i) {
            const double gap = coordinate(members[i]) - total / static_cast<double>(members.size());
            distances[i] += gap * gap;
        }
    }
    return members[static_cast<std::size_t>(std::min_element(distances.begin(), distances.end()) -
                                            distances.begin())];
}

// The position of one pixel in each component of a mask, in rising order.
Array middles(const Array& is_peak) {
    Array found = find_nonzero(is_peak);
    if (found.size() == 0) {
        return found;
    }
    const Array labels = label(is_peak, static_cast<std::int64_t>(spatial_rank(is_peak)));
    const Array counts = reduce(Reduction::maximum, labels, all_axes(spatial_rank(is_peak)));
    if (reduce_all(Reduction::sum, counts).as<std::int64_t>() == found.size()) {
        return found;
    }

    const Array positions = dense_on_host(found);
    const Array numbers = dense_on_host(elements_at(flat(labels), found));
    const std::int64_t channels = channel_count(is_peak);
    std::vector<std::vector<std::int64_t>> plateaus(static_cast<std::size_t>(
        reduce_all(Reduction::maximum, counts).as<std::int64_t>() * channels));
    for (std::int64_t i = 0; i < positions.size(); ++i) {
        const std::int64_t position = positions.host_data<std::int64_t>()[i];
        const std::int64_t number = numbers.host_data<std::int32_t>()[i] - 1;
        plateaus[static_cast<std::size_t>(number * channels + position % channels)].push_back(
            position);
    }
    const Layout layout = Layout::row_major(is_peak.shape());
    std::vector<std::int64_t> kept;
    for (const std::vector<std::int64_t>& members : plateaus) {
        if (!members.empty()) {
            kept.push_back(members.size() == 1 ? members[0] : middle_of(members, layout));
        }
    }
    std::sort(kept.begin(), kept.end());
    return vector_of(kept);
}

// A pixel on the edge may lie on a slope that goes on rising. An axis of one pixel has no slopes.
Dims usual_margins(const Array& image) {
    Dims margins = spatial_shape(image);
    for (std::int64_t& margin : margins) {
        margin = margin > 1 ? 1 : 0;
    }
    return margins;
}

// Only equal peaks can be too near. The first in row-major order stays.
Array spaced(const Array& found, const Array& image, const Dims& distance) {
    const Array positions = dense_on_host(found);
    const auto* const first = positions.host_data<std::int64_t>();
    Spacer spacer(image, distance);
    std::vector<std::int64_t> kept;
    std::copy_if(first, first + positions.size(), std::back_inserter(kept),
                 [&](std::int64_t position) { return spacer.admit(position); });
    return vector_of(kept);
}

Array coordinates_of(const Array& positions, const Shape& image_shape) {
    const Shape shape{positions.size(), std::ssize(image_shape)};
    const Array strides = along_axis(vector_of(Layout::row_major(image_shape).strides), 1, shape);
    return along_axis(positions, 0, shape) / strides % along_axis(vector_of(image_shape), 1, shape);
}

}  // namespace

Array peaks(const Array& image, const Dims& distance, std::optional<double> threshold,
            std::optional<double> relative, const std::optional<Dims>& margin,
            std::optional<std::int64_t> count) {
    check_image(image);
    const Dims distances = per_axis(distance, image, "distance");
    const auto [least, greatest] = std::minmax_element(distances.begin(), distances.end());
    check_at_least("distance", *least, 1);
    check_at_least("count", count.value_or(0), 0);
    const Dims margins = per_axis(margin.value_or(usual_margins(image)), image, "margin");
    check_at_least("margin", *std::min_element(margins.begin(), margins.end()), 0);
    if (std::isnan(threshold.value_or(0)) || std::isnan(relative.value_or(0))) {
        throw Error({"VALUE", "RANGE"}, "the threshold of peaks cannot be NaN");
    }
    Dims extents = distances;
    for (std::int64_t& extent : extents) {
        extent = 2 * std::min(extent, most_window_extent) + 1;
    }
    const auto window = StructuringElement::box(extents, image);
    Array none = full(Scalar(DType::int64), {0, std::ssize(image.shape())});
    if (image.size() == 0 || count == 0) {
        return none;
    }

    const Array samples = replace_nan(image, -infinity);
    const Array greatest_near = dilate(samples, window);
    Array is_peak = samples == greatest_near &&
                    samples > over_channel(Reduction::minimum, replace_nan(image, infinity));
    if (threshold) {
        is_peak = is_peak && samples > *threshold;
    }
    if (relative) {
        is_peak = is_peak && samples > over_channel(Reduction::maximum, samples) * *relative;
    }
    for (std::size_t axis = 0; axis < margins.size(); ++axis) {
        const Array at = grid(image.shape(), axis);
        is_peak = is_peak && at >= margins[axis] && at < image.extent(axis) - margins[axis];
    }
    evaluate(is_peak);
    const bool has_channels = image.has_channels();
    Array found = middles(
        whole_plateaus(is_peak.with_channels(has_channels), samples).with_channels(has_channels));
    if (found.size() == 0) {
        return none;
    }
    if (*greatest > 1) {
        found = spaced(found, image, distances);
    }

    const Array heights = elements_at(flat(greatest_near), found);
    const Array order = argsort(upturned(heights), 0);
    const std::int64_t wanted = std::min(found.size(), count.value_or(found.size()));
    return coordinates_of(elements_at(found, narrow(order, 0, 0, wanted)), image.shape());
}

}  // namespace pinion
