#include "image/intensity/equalize.hpp"

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/scan/cumulative.hpp"
#include "array/shape/views.hpp"
#include "image/channels.hpp"
#include "image/intensity/levels.hpp"
#include "image/intensity/points.hpp"
#include "image/samples.hpp"

namespace pinion {
namespace {

Array equalize_by_interpolation(const Array& plane, std::int64_t bins) {
    const std::optional<Interval> range = finite_range(plane);
    if (!range) {
        return plane;
    }
    const DType real = working_type(plane.type());
    const Array table = normalised_cumulative(histogram(plane, bins, range), real);
    const Array samples = cast(plane, real);
    const double width = range->high - range->low;
    const Array unbounded = width > 0
                                ? (samples - range->low) * (static_cast<double>(bins) / width) - 0.5
                                : samples * 0 + bins;
    const Array position = minimum(maximum(unbounded, 0), bins - 1);
    // NaN takes bin 0, and comes through in the fraction. The position's bound may have rounded up.
    const Array bin = minimum(cast(position, DType::int32), bins - 1);
    const Array below = gather(table, bin);
    const Array above = gather(table, minimum(bin + 1, bins - 1));
    const Array share = below + (above - below) * (position - cast(bin, real));
    return round_to(share * full_scale(plane.type()).as<double>(), plane.type());
}

}  // namespace

Array normalised_cumulative(const Array& counts, DType type) {
    const Array sums = cumulative_sum(counts, 0);
    const Array totals = stretch(narrow(sums, 0, sums.extent(0) - 1, 1), sums.shape());
    const Array scaled = cast(sums, DType::float64) * full_scale(type).as<double>();
    return round_to(scaled / maximum(totals, 1), type).with_channels_of(counts);
}

Array equalize(const Array& image, std::int64_t bins) {
    check_image(image);
    check_bin_count(bins);
    if (image.size() == 0) {
        return image;
    }
    if (const std::optional<IntegerLevels> levels = integer_levels(image)) {
        const Array numbers = bin_numbers_from(levels->first, image);
        const Array counts = count_values(numbers, levels->bins);
        const Array table = normalised_cumulative(counts, image.type());
        return with_alpha_of(image, lookup_unchecked(numbers, table));
    }
    return for_each_plane(
        image, [&](const Array& plane) { return equalize_by_interpolation(plane, bins); });
}

}  // namespace pinion
