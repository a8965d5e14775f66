#include "array/shape/sequences.hpp"

#include <algorithm>
#include <cmath>

#include "array/operations/elementwise.hpp"
#include "array/operations/precision.hpp"
#include "base/error.hpp"

namespace pinion {
namespace {

// A real counts only while it is too small to have been rounded to a whole number.
bool is_whole_number(const Scalar& number) {
    if (is_exact(number.type())) {
        return number.fits(DType::int64);
    }
    const auto real = number.as<double>();
    return real == std::trunc(real) && std::abs(real) <= 0x1p53;
}

std::uint64_t distance_between(std::int64_t a, std::int64_t b) {
    return static_cast<std::uint64_t>(std::max(a, b)) - static_cast<std::uint64_t>(std::min(a, b));
}

std::int64_t count_integers(std::int64_t start, std::int64_t stop, std::int64_t step) {
    if (step > 0 ? start >= stop : start <= stop) {
        return 0;
    }
    const std::uint64_t steps = (distance_between(start, stop) - 1) / distance_between(0, step);
    return static_cast<std::int64_t>(std::min<std::uint64_t>(steps, INT64_MAX - 1)) + 1;
}

// `epsilon` is that of the type to which the three were rounded.
std::int64_t count_reals(double start, double stop, double step, double epsilon) {
    if (step > 0 ? start >= stop : start <= stop) {
        return 0;
    }
    const double steps = (stop - start) / step;
    const double ends = std::abs(start / step) + std::abs(stop / step);
    const double rounding = std::min(2 * epsilon * ends, 0.5);
    return Scalar(std::max(std::ceil(steps - rounding), 1.0)).as<std::int64_t>();
}

// The width of a range can overflow where half of it cannot.
double scale_for_width(double first, double last) {
    return std::isinf(last - first) ? 2 : 1;
}

// Products of an index and a remainder must fit 64 bits, which limits `gaps` to 2^32.
Array spaced_integers(std::int64_t first, std::int64_t last, std::int64_t gaps) {
    const auto unsigned_number = [](std::uint64_t value) { return Array(Scalar(value)); };
    const std::uint64_t width = distance_between(first, last);
    const auto divisor = static_cast<std::uint64_t>(gaps);
    const Array index = cast(positions(gaps + 1), DType::uint64);
    const Array excess = index * unsigned_number(width % divisor);
    const Array moved =
        cast(index * unsigned_number(width / divisor) + excess / gaps, DType::int64);
    const Array has_fraction = excess % gaps != 0;
    if (first <= last) {
        const Array below = first + moved;
        return below + (has_fraction && below < 0);
    }
    const Array above = first - moved;
    return above - (has_fraction && above > 0);
}

}  // namespace

Array evenly_spaced(const Scalar& first, const Scalar& last, std::int64_t count, DType type) {
    const bool is_integral =
        kind_of(type) == Kind::integer && is_whole_number(first) && is_whole_number(last);
    if (count == 1) {
        return is_integral ? saturate(Array(first), type) : cast(Array(first.as<double>()), type);
    }
    if (is_integral && count > 1 && count <= std::int64_t{1} << 32) {
        return saturate(
            spaced_integers(first.as<std::int64_t>(), last.as<std::int64_t>(), count - 1), type);
    }
    const auto from = first.as<double>();
    const auto to = last.as<double>();
    const double scale = scale_for_width(from, to);
    const double step = (to / scale - from / scale) / static_cast<double>(count - 1);
    const Array index = positions(count);
    const Array values = index * step + from / scale;
    return cast(where(index == count - 1, to, scale == 1 ? values : values * scale), type);
}

Array stepped_range(const Scalar& start, const Scalar& stop, const Scalar& step,
                    std::optional<DType> type) {
    const auto from = start.as<double>();
    const auto to = stop.as<double>();
    const auto by = step.as<double>();
    if (!std::isfinite(from) || !std::isfinite(to) || !std::isfinite(by) || by == 0) {
        throw Error({"VALUE", "RANGE"}, "arange needs finite ends and a step that is not 0");
    }
    const std::array types{start.type(), stop.type(), step.type()};
    const bool are_integers = std::all_of(types.begin(), types.end(), is_exact);
    if (is_whole_number(start) && is_whole_number(stop) && is_whole_number(step)) {
        const auto first = start.as<std::int64_t>();
        const auto stride = step.as<std::int64_t>();
        const Array index = positions(count_integers(first, stop.as<std::int64_t>(), stride));
        return cast(index * stride + first,
                    type.value_or(are_integers ? DType::int64 : DType::float64));
    }
    if (are_integers) {
        throw Error({"VALUE", "RANGE"}, "arange needs integers that fit int64");
    }
    const bool is_narrow = std::find(types.begin(), types.end(), DType::float32) != types.end();
    const double epsilon = limits_of(is_narrow ? DType::float32 : DType::float64).epsilon;
    const double scale = scale_for_width(from, to);
    const Array index = positions(count_reals(from / scale, to / scale, by / scale, epsilon));
    const Array values = index * (by / scale) + from / scale;
    return cast(scale == 1 ? values : values * scale, type.value_or(DType::float64));
}

}  // namespace pinion
