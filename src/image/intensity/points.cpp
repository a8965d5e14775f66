#include "image/intensity/points.hpp"

#include <cmath>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/shape/broadcast.hpp"
#include "array/shape/views.hpp"
#include "base/error.hpp"
#include "image/channels.hpp"
#include "image/checks.hpp"
#include "image/intensity/levels.hpp"
#include "image/samples.hpp"

namespace pinion {
namespace {

void check_table(const Array& image, const Array& table) {
    if (!is_exact(image.type())) {
        throw Error({"VALUE", "TYPE"}, "a table is looked up by integers, not by {} samples",
                    name_of(image.type()));
    }
    const bool has_other_columns =
        table.rank() == 2 && image.has_channels() && table.extent(1) != channel_count(image);
    if (table.rank() > 2 || has_other_columns) {
        throw Error({"VALUE", "SHAPE"},
                    "a table must be a vector or have a column for each channel, but has shape {}",
                    describe(table.shape()));
    }
    const std::int64_t entries = table.extent(0);
    const bool covers_type = !is_signed(image.type()) &&
                             full_scale(image.type()).as<double>() < static_cast<double>(entries);
    if (!covers_type && any_of(image < 0 || image >= entries)) {
        throw Error({"VALUE", "INDEX"}, "samples from {} to {} do not fit a table of {} entries",
                    reduce_all(Reduction::minimum, image).as<double>(),
                    reduce_all(Reduction::maximum, image).as<double>(), entries);
    }
}

void check_finite(Interval range) {
    if (!std::isfinite(range.high - range.low)) {
        throw Error({"VALUE", "RANGE"}, "bad range \"{} {}\": must be finite", range.low,
                    range.high);
    }
}

// Integers stay so only if they have levels for the range: both its ends, and some between them.
DType type_for_range(DType type, Interval range) {
    const auto is_level = [&](double end) { return Scalar(end).cast(type).as<double>() == end; };
    const bool has_levels =
        is_level(range.low) && is_level(range.high) && std::abs(range.high - range.low) > 1;
    return has_levels ? blended_type(type) : working_type(type);
}

Array clamp(const Array& values, Interval range) {
    return minimum(maximum(values, std::min(range.low, range.high)),
                   std::max(range.low, range.high));
}

}  // namespace

Array invert(const Array& image) {
    check_image(image);
    if (image.type() == DType::boolean) {
        return with_alpha_of(image, !image);
    }
    return with_alpha_of(image, is_exact(image.type()) ? upturned(image) : 1 - image);
}

Array threshold(const Array& image, const Array& level, std::optional<Scalar> top) {
    check_image(image);
    const Array high = saturate(Array(top.value_or(full_scale(image.type()))), image.type());
    const Array above = image > (level.is_scalar() ? level : broadcast_to(level, image.shape()));
    const Array result = where(above, high, Array(Scalar(image.type())));
    return with_alpha_of(image, result.with_channels_of(image));
}

Array lookup(const Array& image, const Array& table) {
    check_image(image);
    check_table(image, table);
    return lookup_unchecked(image, table);
}

Array lookup_unchecked(const Array& image, const Array& table) {
    const Array entries = table.is_dense() ? table : copy(table);
    if (table.rank() == 1) {
        return gather(entries, image).with_channels_of(image);
    }
    Array samples = image;
    if (!image.has_channels()) {
        Shape shape = image.shape();
        shape.push_back(table.extent(1));
        samples = stretch(insert_axis(image, image.rank()), shape).with_channels(true);
    }
    const Array offsets = cast(samples, DType::int64) * table.extent(1) + channel_numbers(samples);
    return gather(entries, offsets).with_channels_of(samples);
}

Array rescale(const Array& image, std::optional<Interval> from, std::optional<Interval> to,
              std::optional<DType> type) {
    check_image(image);
    const DType result = result_type_for(
        image, type.value_or(to ? type_for_range(image.type(), *to) : image.type()));
    const Interval target = to.value_or(Interval{0, full_scale(result).as<double>()});
    const Interval source = from ? *from : finite_range(without_alpha(image)).value_or(target);
    check_finite(source);
    check_finite(target);
    Array values = cast(image, computing_type(image, result));
    if (source.low == source.high) {
        values = clamp(values, target);
    } else {
        const Array fraction = (clamp(values, source) - source.low) / (source.high - source.low);
        values = fraction * (target.high - target.low) + target.low;
    }
    return with_alpha_of(image, round_to(values, result));
}

Array adjust_gamma(const Array& image, double gamma, double gain) {
    check_image(image);
    if (!std::isfinite(gamma) || gamma < 0 || !std::isfinite(gain)) {
        throw Error({"VALUE", "RANGE"}, "gamma must be finite and 0 or more, and gain finite");
    }
    check_full_scale(image);
    const DType type = image.type();
    const auto white = full_scale(type).as<double>();
    const auto curve = [&](const Array& samples, DType real) {
        return round_to(apply(op::power, cast(samples, real) / white, gamma) * (white * gain),
                        type);
    };
    if (type != DType::uint8 && type != DType::uint16) {
        return with_alpha_of(image, curve(image, working_type(type)));
    }
    // A table spares a power for each sample, and can afford float64.
    const std::int64_t entries = full_scale(type).as<std::int64_t>() + 1;
    return with_alpha_of(image, image.size() < entries
                                    ? curve(image, DType::float64)
                                    : lookup(image, curve(positions(entries), DType::float64)));
}

}  // namespace pinion
