#include "image/intensity/levels.hpp"

#include <cmath>
#include <limits>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/reduce/statistics.hpp"
#include "base/error.hpp"

namespace pinion {

std::optional<Interval> finite_range(const Array& image) {
    if (image.size() == 0) {
        return std::nullopt;
    }
    evaluate(image);
    const Extremes extremes = finite_extremes(image, all_axes(image.rank()));
    const Interval range{extremes.least.item().as<double>(), extremes.greatest.item().as<double>()};
    if (range.low > range.high) {
        return std::nullopt;
    }
    if (std::isinf(Scalar(range.high - range.low).cast(inexact_type(image.type())).as<double>())) {
        throw Error({"VALUE", "RANGE"}, "samples from {} to {} span more than {} can hold",
                    range.low, range.high, name_of(image.type()));
    }
    return range;
}

std::optional<IntegerLevels> integer_levels(const Array& image) {
    if (!is_exact(image.type())) {
        return std::nullopt;
    }
    evaluate(image);
    if (image.type() == DType::uint8 || image.type() == DType::boolean) {
        return IntegerLevels{0, 256};
    }
    // Most cameras fill 10 to 14 of the 16 bits, and fewer bins count faster.
    const auto greatest = reduce_all(Reduction::maximum, image).as<double>();
    if (image.type() == DType::uint16) {
        return IntegerLevels{0, static_cast<std::int64_t>(greatest) + 1};
    }
    const auto least = reduce_all(Reduction::minimum, image).as<double>();
    constexpr double exact_limit = 0x1p53;
    if (greatest - least > std::numeric_limits<std::uint16_t>::max() || least <= -exact_limit ||
        greatest >= exact_limit) {
        return std::nullopt;
    }
    return IntegerLevels{static_cast<std::int64_t>(least),
                         static_cast<std::int64_t>(greatest - least) + 1};
}

Array bin_numbers_from(std::int64_t first, const Array& image) {
    if (image.type() == DType::uint8 || image.type() == DType::boolean) {
        return cast(image, DType::uint8);
    }
    // Both terms wrap, but their difference fits.
    const Array low_bits = cast(image, DType::uint16);
    return first == 0 ? low_bits : low_bits - Array(Scalar(first).cast(DType::uint16));
}

}  // namespace pinion
