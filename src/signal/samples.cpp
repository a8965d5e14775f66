#include "signal/samples.hpp"

#include <algorithm>
#include <cmath>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/shape/join.hpp"
#include "array/shape/views.hpp"
#include "base/bounds.hpp"

namespace pinion::signals {
namespace {

// Each sample's distance from the middle of the axis.
Array steps_from_middle(const Array& samples, std::size_t axis) {
    const std::int64_t length = samples.extent(axis);
    const Array doubled = cast(2 * positions(length) - (length - 1), part_type(samples.type()));
    return along_axis(doubled * 0.5, axis, samples.shape());
}

Array total_along(const Array& samples, std::size_t axis) {
    Shape shape = samples.shape();
    shape[axis] = 1;
    return reshape(reduce(Reduction::sum, samples, {static_cast<std::int64_t>(axis)}), shape);
}

}  // namespace

Numbers numbers_of(const Array& array, std::string_view what) {
    if (is_complex(array.type())) {
        throw Error({"VALUE", "TYPE"}, "{} must be real, not {}", what, name_of(array.type()));
    }
    if (array.size() == 0) {
        throw Error({"VALUE", "EMPTY"}, "{} must not be empty", what);
    }
    Numbers numbers(static_cast<std::size_t>(check_taps(what, array.size())));
    copy_to_memory(cast(array, DType::float64), numbers.data());
    if (!std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); })) {
        throw Error({"VALUE", "RANGE"}, "{} must not hold NaN or an infinity", what);
    }
    return numbers;
}

Array inexact(const Array& samples) {
    return cast(samples, inexact_type(samples.type())).with_mark(Mark::none);
}

Array widened(const Array& samples) {
    return cast(samples, promote(samples.type(), DType::float64)).with_mark(Mark::none);
}

Array complex_of(const Array& real, const Array& imaginary) {
    const DType type = complex_type(real.type());
    return apply(op::make_complex, cast(real, type), cast(imaginary, type));
}

Array spread_along(const Array& vector, std::size_t axis, const Array& samples) {
    return along_axis(cast(vector, part_type(samples.type())), axis, samples.shape());
}

Array move_axis(const Array& array, std::size_t axis, std::size_t to) {
    Axes order = all_axes(array.rank());
    order.erase(axis);
    order.insert(to, static_cast<std::int64_t>(axis));
    return permute(array, order);
}

Array with_margins(const Array& samples, std::size_t axis, std::int64_t before, std::int64_t after,
                   Border border, double value) {
    if (before == 0 && after == 0) {
        return samples;
    }
    Dims befores = Dims::filled(samples.rank(), 0);
    Dims afters = befores;
    befores[axis] = before;
    afters[axis] = after;
    return pad(samples, befores, afters, border, value);
}

Array with_length(const Array& samples, std::size_t axis, std::int64_t length) {
    const std::int64_t kept = std::min(length, samples.extent(axis));
    return with_margins(narrow(samples, axis, 0, kept), axis, 0, length - kept);
}

Array in_segments(const Array& samples, std::size_t axis, std::int64_t width, std::int64_t hop) {
    const Array whole = is_whole(samples) ? samples : copy(samples);
    evaluate(whole);
    Layout layout = Layout::row_major(whole.shape());
    layout.shape.insert(axis, (whole.extent(axis) - width) / hop + 1);
    layout.strides.insert(axis, hop * layout.strides[axis]);
    layout.shape[axis + 1] = width;
    checked_size(layout.shape);
    return whole.view(layout);
}

Array joined(std::initializer_list<Array> pieces, std::size_t axis) {
    Array result = *pieces.begin();
    for (const Array& piece : std::span(pieces).subspan(1)) {
        result = concatenate(result, piece, static_cast<std::int64_t>(axis));
    }
    return result;
}

Trend trend_of(const Array& samples, std::size_t axis, TrendKind kind) {
    const auto length = static_cast<double>(samples.extent(axis));
    Trend trend{total_along(samples, axis) / length};
    if (kind == TrendKind::linear && length > 1) {
        const double sum_of_squares = length * (length * length - 1) / 12;
        const Array moments = (samples - trend.level) * steps_from_middle(samples, axis);
        trend.slope = total_along(moments, axis) / sum_of_squares;
    }
    return trend;
}

Array without_trend(const Array& samples, std::size_t axis, TrendKind kind) {
    const Trend trend = trend_of(samples, axis, kind);
    const Array centred = samples - trend.level;
    return trend.slope ? centred - *trend.slope * steps_from_middle(samples, axis) : centred;
}

double check_positive(std::string_view name, double value) {
    if (!(value > 0) || std::isinf(value)) {
        throw Error({"VALUE", "RANGE"}, "bad {} \"{}\": must be finite and above 0", name, value);
    }
    return value;
}

std::int64_t check_taps(std::string_view name, std::int64_t count) {
    if (count > most_taps) {
        throw Error({"LIMIT", "SIZE"}, "{} is {} samples long, but the limit is {}", name, count,
                    most_taps);
    }
    return check_at_least(name, count, 1);
}

void check_length(std::string_view function, const Array& samples, std::size_t axis,
                  std::int64_t least) {
    if (samples.extent(axis) < least) {
        throw Error({"VALUE", samples.extent(axis) == 0 ? "EMPTY" : "SHAPE"},
                    "{} needs {} or more samples along axis {}, but got shape {}", function, least,
                    axis, describe(samples.shape()));
    }
}

}  // namespace pinion::signals
