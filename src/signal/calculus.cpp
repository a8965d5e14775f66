#include "signal/calculus.hpp"

#include <algorithm>

#include "array/operations/elementwise.hpp"
#include "array/operations/precision.hpp"
#include "array/reduce/reduce.hpp"
#include "array/scan/cumulative.hpp"
#include "array/shape/views.hpp"
#include "base/bounds.hpp"

namespace pinion::signals {
namespace {

Array all_but_first(const Array& array, std::size_t axis, std::int64_t count = 1) {
    return narrow(array, axis, count, array.extent(axis) - count);
}

Array all_but_last(const Array& array, std::size_t axis, std::int64_t count = 1) {
    return narrow(array, axis, 0, array.extent(axis) - count);
}

// The change over `span` samples. Integers are subtracted before they are rounded, as time stamps
// in nanoseconds need.
Array changes(const Array& array, std::size_t axis, std::int64_t span = 1) {
    const Array later = all_but_first(array, axis, span);
    const Array earlier = all_but_last(array, axis, span);
    const DType type = inexact_type(array.type());
    return needs_float64(type) ? precise_difference(later, earlier)
                               : cast(later, type) - cast(earlier, type);
}

// The distances between neighbours, in the shape and the precision of `like`.
Array steps_between(const Array& at, const Array& samples, std::size_t axis, const Array& like) {
    if (at.shape() == Shape{samples.extent(axis)}) {
        return spread_along(changes(at, 0), axis, like);
    }
    if (at.shape() != samples.shape()) {
        throw Error({"VALUE", "SHAPE"},
                    "expected a position for each of {} samples along axis {}, but got shape {}",
                    samples.extent(axis), axis, describe(at.shape()));
    }
    return cast(changes(at, axis), part_type(like.type()));
}

// At the start of the axis, the slope of the line or the parabola through the first samples.
Array edge_slope(const Array& slopes, const Array& steps, std::size_t axis, std::int64_t order) {
    const auto at = [&](const Array& array, std::int64_t i) { return narrow(array, axis, i, 1); };
    if (order == 1) {
        return at(slopes, 0);
    }
    const Array share = at(steps, 0) / (at(steps, 0) + at(steps, 1));
    return at(slopes, 0) - share * (at(slopes, 1) - at(slopes, 0));
}

// The slopes of the parabolas through each three samples.
Array inner_slopes(const Array& slopes, const Array& steps, std::size_t axis) {
    const Array before = all_but_last(steps, axis);
    const Array after = all_but_first(steps, axis);
    return (after * all_but_last(slopes, axis) + before * all_but_first(slopes, axis)) /
           (before + after);
}

Array detrend_pieces(const Array& samples, std::size_t axis, TrendKind kind,
                     std::span<const double> ends) {
    if (ends.size() == 2) {
        const auto first = static_cast<std::int64_t>(ends[0]);
        const auto count = static_cast<std::int64_t>(ends[1]) - first;
        return without_trend(narrow(samples, axis, first, count), axis, kind);
    }
    // By halves, so that no sample is copied once for each piece.
    const std::size_t middle = ends.size() / 2;
    return joined({detrend_pieces(samples, axis, kind, ends.first(middle + 1)),
                   detrend_pieces(samples, axis, kind, ends.subspan(middle))},
                  axis);
}

}  // namespace

Array gradient(const Array& samples, const Array& spacing, std::int64_t axis,
               std::int64_t edge_order) {
    const std::size_t along = resolve_axis(axis, samples.rank());
    check_between<std::int64_t>("edge_order", edge_order, 1, 2);
    check_length("gradient", samples, along, edge_order + 1);
    const Array rises = changes(samples, along);
    const bool is_even = spacing.size() == 1;
    const Array steps = is_even
                            ? stretch(cast(flat(spacing), part_type(rises.type())), rises.shape())
                            : steps_between(spacing, samples, along, rises);
    const Array slopes = rises / steps;
    const Array middle = is_even ? changes(samples, along, 2) / (2 * all_but_last(steps, along))
                                 : inner_slopes(slopes, steps, along);
    const Axes reversed{axis};
    return joined({edge_slope(slopes, steps, along, edge_order), middle,
                   edge_slope(flip(slopes, reversed), flip(steps, reversed), along, edge_order)},
                  along);
}

Array trapezoid(const Array& samples, const std::optional<Array>& at, double step,
                std::int64_t axis) {
    const std::size_t along = resolve_axis(axis, samples.rank());
    const Array heights = inexact(samples);
    if (samples.extent(along) == 0) {
        return reduce(Reduction::sum, heights, {axis});
    }
    const Array sums = all_but_first(heights, along) + all_but_last(heights, along);
    const Array steps = at ? steps_between(*at, samples, along, sums) : Array(step);
    return reduce(Reduction::sum, sums * steps * 0.5, {axis});
}

Array unwrap(const Array& phases, double least_jump, std::int64_t axis, double period) {
    const std::size_t along = resolve_axis(axis, phases.rank());
    check_positive("period", period);
    if (is_complex(phases.type())) {
        throw Error({"VALUE", "TYPE"}, "can't unwrap {} values: take arg() first",
                    name_of(phases.type()));
    }
    if (phases.size() == 0) {
        return inexact(phases);
    }
    // Counting whole periods adds up no rounding errors.
    const Array jumps = changes(phases, along);
    const Array size = apply(op::abs, jumps);
    const Array periods = apply(op::sign, jumps) * apply(op::ceil, size / period - 0.5);
    const Array counts = with_margins(where(size < least_jump, 0.0, periods), along, 1, 0);
    return inexact(phases) - period * cumulative_sum(counts, axis);
}

Array detrend(const Array& samples, std::int64_t axis, TrendKind kind, Numbers breaks) {
    const std::size_t along = resolve_axis(axis, samples.rank());
    const auto length = static_cast<double>(samples.extent(along));
    for (const double position : breaks) {
        if (check_between("bp", position, 0, length) != std::trunc(position)) {
            throw Error({"VALUE", "INTEGER"}, "bad bp \"{}\": must be a whole number", position);
        }
    }
    if (samples.size() == 0) {
        return inexact(samples);
    }
    breaks.insert(breaks.end(), {0, length});
    std::sort(breaks.begin(), breaks.end());
    breaks.erase(std::unique(breaks.begin(), breaks.end()), breaks.end());
    const Array reals = has_more_digits_than_float64(samples.type())
                            ? precise_difference(samples, narrow(samples, along, 0, 1))
                            : samples;
    return detrend_pieces(inexact(reals), along, kind, breaks);
}

}  // namespace pinion::signals
