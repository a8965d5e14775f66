#include "array/reduce/moments.hpp"

#include <cmath>
#include <limits>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/operations/precision.hpp"
#include "array/reduce/reduce.hpp"
#include "array/reduce/statistics.hpp"
#include "base/error.hpp"

namespace pinion {
namespace {

// A single result is about to be read anyway, and on the host it takes no launch to check.
Array fetched_if_single(const Array& result) {
    return result.size() == 1 ? dense_on_host(result) : result;
}

// The elements that count towards each result of a reduction.
class Sample {
public:
    Sample(const Array& array, const Axes& axes, Nans nans)
        : array_(array),
          axes_(axes),
          skips_(nans == Nans::skip && !is_exact(array.type()) && array.size() > 0),
          count_(skips_
                     ? cast(count_nonzero(!apply(op::is_nan, array), axes), part_type(array.type()))
                     : Array(static_cast<double>(reduced_count(array.shape(), axes)))) {}

    const Array& count() const { return count_; }

    // These take `values` that have the array's shape.
    Array kept(const Array& values) const {
        return skips_ ? where(apply(op::is_nan, array_), 0, values) : values;
    }
    Array mean_of(const Array& values) const {
        return skips_ ? reduce(Reduction::sum, kept(values), axes_) / count_ : mean(values, axes_);
    }
    Array less(const Array& values, const Array& centre) const {
        return kept(cast(values, centre.type()) - spread(centre, array_.shape(), axes_));
    }
    Array sum_of_squares(const Array& values) const {
        return reduce(Reduction::sum, values * values, axes_);
    }

    Array variance_from(const Array& squares, std::int64_t correction) const {
        const Array divisor = count_ - static_cast<double>(correction);
        if (!skips_) {
            return divisor.item().as<double>() > 0 ? squares / divisor : squares * 0;
        }
        return where(count_ == 0, std::numeric_limits<double>::quiet_NaN(),
                     where(divisor > 0, squares / divisor, squares * 0));
    }

private:
    Array array_;
    Axes axes_;
    bool skips_;
    Array count_;
};

// Where a plain sum of squared deviations from `centre` is right to nearly all its digits.
Array is_sound(const Array& squares, const Array& centre, const Array& count, DType elements) {
    const RealLimits limits = limits_of(squares.type());
    // The centre is some roundings off, and each square gains the square of that.
    const Array drift = centre * (16 * std::sqrt(limits.epsilon));
    const Array sound =
        squares > drift * drift * count + limits.least_safe_sum && apply(op::is_finite, squares);
    return has_more_digits_than_float64(elements) ? sound && apply(op::abs, centre) < 0x1p52
                                                  : sound;
}

enum class Spread : bool { variance, deviation };

Array measure_spread(Spread which, const Array& array, const Axes& axes, std::int64_t correction,
                     Nans nans) {
    if (is_complex(array.type())) {
        throw Error({"VALUE", "TYPE"}, "the spread of {} values is not defined",
                    name_of(array.type()));
    }
    if (reduced_count(array.shape(), axes) == 0) {
        throw Error({"VALUE", "EMPTY"}, "an empty array has no spread");
    }
    const Sample sample(array, axes, nans);
    const auto finish = [&](const Array& squares) {
        const Array variances = sample.variance_from(squares, correction);
        return which == Spread::variance ? variances : apply(op::sqrt, variances);
    };
    const Array centre = fetched_if_single(sample.mean_of(array));
    const Array squares = fetched_if_single(sample.sum_of_squares(sample.less(array, centre)));
    const Array sound = is_sound(squares, centre, sample.count(), array.type());
    if (!any_of(!sound)) {
        return finish(squares);
    }
    const Deviations deviations = scaled_deviations(array, axes, nans);
    const Array unit = apply(op::power, 2, deviations.exponent);
    const Array careful = finish(sample.sum_of_squares(deviations.values)) * unit;
    return where(sound, finish(squares), which == Spread::variance ? careful * unit : careful);
}

}  // namespace

Array average(const Array& array, const Axes& axes, Nans nans) {
    const Sample sample(array, axes, nans);
    Array result = fetched_if_single(sample.mean_of(array));
    if (is_exact(array.type()) || !any_of(!apply(op::is_finite, result))) {
        return result;
    }
    // No array has enough elements for a sum of these to overflow.
    constexpr double headroom = 0x1p48;
    const Array careful = sample.mean_of(array / headroom) * headroom;
    // Scaling an infinite complex number would spoil its other part.
    const Array is_better = apply(op::is_finite, careful) || !is_complex(array.type());
    return where(!apply(op::is_finite, result) && is_better, careful, result);
}

Array variance(const Array& array, const Axes& axes, std::int64_t correction, Nans nans) {
    return measure_spread(Spread::variance, array, axes, correction, nans);
}

Array standard_deviation(const Array& array, const Axes& axes, std::int64_t correction, Nans nans) {
    return measure_spread(Spread::deviation, array, axes, correction, nans);
}

Deviations scaled_deviations(const Array& array, const Axes& axes, Nans nans) {
    const auto everywhere = [&](const Array& reduced) {
        return spread(reduced, array.shape(), axes);
    };
    const Extremes extremes = finite_extremes(array, axes);
    const Array& least = extremes.least;
    const Array range = precise_difference(extremes.greatest, least);
    const auto most = static_cast<double>(limits_of(range.type()).most_exponent);
    const Array exponent =
        minimum(maximum(apply(op::floor, apply(op::log2, maximum(range, 0))), -most), most);
    const Array unit = apply(op::power, 2, exponent);

    // Taking an element from the others is exact if they are close, and leaves no offset.
    const auto offsets = [&] {
        if (is_exact(array.type())) {
            return precise_difference(array, everywhere(least)) / everywhere(unit);
        }
        const Array part = cast(where(apply(op::is_inf, range), 0.5, 1.0), array.type());
        return (array * everywhere(part) - everywhere(least * part)) / everywhere(unit * part);
    }();
    const Sample sample(array, axes, nans);
    return {sample.less(offsets, sample.mean_of(offsets)), exponent};
}

}  // namespace pinion
