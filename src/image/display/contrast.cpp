#include "image/display/contrast.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/reduce/statistics.hpp"
#include "array/shape/join.hpp"
#include "array/shape/views.hpp"
#include "base/error.hpp"
#include "image/channels.hpp"
#include "image/image.hpp"

namespace pinion::display {
namespace {

constexpr std::size_t channel_axis = 2;

// Wide integers are mostly 8-bit samples that came from a list or from arithmetic.
ValueRange full_range(DType type) {
    const bool is_wide = is_exact(type) && size_of(type) > 2;
    return {0, is_wide ? 255 : full_scale(type).as<double>()};
}

ValueRange automatic_range(const Array& values) {
    if (values.size() == 0) {
        return {};
    }
    const Extremes extremes = finite_extremes(values, all_axes(values.rank()));
    const auto least = extremes.least.item().as<double>();
    const auto greatest = extremes.greatest.item().as<double>();
    if (least < greatest) {
        return {least, greatest};
    }
    // A constant is shown against 0, so that a full mask is white and an empty one black.
    if (least == greatest && least != 0) {
        return {std::min(least, 0.0), std::max(least, 0.0)};
    }
    return {};
}

Array levels(const Array& values, const ValueRange& range) {
    if (is_exact(values.type()) && range == ValueRange{0, 255}) {
        return saturate(values, DType::uint8);
    }
    const DType type = level_type(values.type());
    return saturate((cast(values, type) - range.low) * range.scale(256, type), DType::uint8);
}

/// Two stains are green and magenta. Of four, the last is white, over red, green and blue.
Array stains_as_rgb(const Array& stains) {
    const auto part = [&](std::int64_t first, std::int64_t count) {
        return narrow(stains, channel_axis, first, count);
    };
    if (channel_count(stains) == 2) {
        return concatenate(part(1, 1), stains, channel_axis);
    }
    return saturate(cast(part(0, 3), DType::uint16) + part(3, 1), DType::uint8);
}

}  // namespace

ValueRange ValueRange::of(const Array& ends) {
    if (ends.size() != 2 || is_complex(ends.type())) {
        throw Error({"VALUE", "SHAPE"},
                    R"(a range is "auto", "full" or two real numbers, not {} of type {})",
                    describe(ends.shape()), name_of(ends.type()));
    }
    const Array pair = flat(dense_on_host(ends));
    const ValueRange range{layer(pair, 0, 0).item().as<double>(),
                           layer(pair, 0, 1).item().as<double>()};
    if (!std::isfinite(range.low) || !std::isfinite(range.high) || range.low == range.high) {
        throw Error({"VALUE", "RANGE"},
                    "bad range from {} to {}: its ends must be finite and differ", range.low,
                    range.high);
    }
    return range;
}

double ValueRange::scale(std::int64_t levels, DType type) const {
    const double most = type == DType::float32 ? std::numeric_limits<float>::max()
                                               : std::numeric_limits<double>::max();
    // Halving first keeps the width finite.
    const double half_width = high / 2 - low / 2;
    return levels > 1 ? std::clamp(static_cast<double>(levels - 1) / 2 / half_width, -most, most)
                      : 0;
}

ValueRange Contrast::range_for(const Array& values) const {
    switch (rule) {
        case Rule::full:
            return full_range(values.type());
        case Rule::automatic:
            return automatic_range(values);
        default:
            return given;
    }
}

DType level_type(DType type) {
    if (is_complex(type)) {
        throw Error({"VALUE", "TYPE"}, "can't show {} values: take abs(), arg() or real() first",
                    name_of(type));
    }
    return working_type(type);
}

Array as_picture(const Array& image) {
    level_type(image.type());
    Array picture = image;
    while (picture.rank() <= channel_axis) {
        picture = insert_axis(picture, picture.rank());
    }
    if (picture.rank() != 3 || picture.extent(channel_axis) < 1 ||
        picture.extent(channel_axis) > 4) {
        throw Error({"VALUE", "SHAPE"},
                    "a picture has rows, columns and 1 to 4 channels, but the shape is {}",
                    describe(image.shape()));
    }
    // Unmarked pixels are laid out as a photo's are.
    return picture.has_channels()
               ? picture
               : picture.with_channels(true).with_alpha(picture.extent(channel_axis) % 2 == 0);
}

Array to_eight_bits(const Array& picture, const Contrast& contrast) {
    const ValueRange range = contrast.range_for(without_alpha(picture));
    const ValueRange full = full_range(picture.type());
    if (!has_alpha(picture) && channel_count(picture) % 2 == 0) {
        return stains_as_rgb(levels(picture, range));
    }
    if (!has_alpha(picture) || range == full) {
        return levels(picture, range);
    }
    const std::int64_t channels = picture.extent(channel_axis);
    const Array is_alpha =
        along_axis(positions(channels) == channels - 1, channel_axis, picture.shape());
    return where(is_alpha, levels(picture, full), levels(picture, range));
}

}  // namespace pinion::display
