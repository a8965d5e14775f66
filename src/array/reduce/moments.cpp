#include "array/reduce/moments.hpp"

#include <limits>

#include "array/operations/elementwise.hpp"
#include "array/operations/precision.hpp"
#include "array/reduce/reduce.hpp"
#include "array/reduce/statistics.hpp"
#include "base/error.hpp"

namespace pinion {
namespace {

// `values` have the shape of the sample's own.
Array reduce_over(const Sample& sample, Reduction reduction, const Array& values) {
    return sample.mask ? reduce_where(reduction, values, *sample.mask, sample.axes)
                       : reduce(reduction, values, sample.axes);
}

Array everywhere(const Sample& sample, const Array& reduced) {
    return spread(reduced, sample.values.shape(), sample.axes);
}

// In the real type of the sample's mean, or as a plain number.
Array count_of(const Sample& sample) {
    if (!sample.mask) {
        return static_cast<double>(reduced_count(sample.values.shape(), sample.axes));
    }
    const DType type = sample.values.type();
    return cast(count_nonzero(*sample.mask, sample.axes),
                is_exact(type) ? DType::float64 : part_type(type));
}

// The power of two that brings deviations of up to `range` near enough to 1.
Array scale_for(const Array& range) {
    const bool is_wide = range.type() == DType::float64;
    const auto number = [&](double wide, float narrow) {
        return Array(is_wide ? Scalar(wide) : Scalar(narrow));
    };
    const Array is_tiny = range > number(0, 0) && range < number(0x1p-400, 0x1p-50F);
    return where(range > number(0x1p400, 0x1p44F), number(0x1p-600, 0x1p-90F),
                 where(is_tiny, number(0x1p700, 0x1p94F), number(1, 1)));
}

// The variance of the scaled deviations, and their scale.
std::pair<Array, Array> scaled_variance(const Sample& sample, std::int64_t correction) {
    if (is_complex(sample.values.type())) {
        throw Error({"VALUE", "TYPE"}, "the spread of {} values is not defined",
                    name_of(sample.values.type()));
    }
    if (reduced_count(sample.values.shape(), sample.axes) == 0) {
        throw Error({"VALUE", "EMPTY"}, "an empty array has no spread");
    }
    const auto [deviations, scale] = scaled_deviations(sample);
    const Array count = count_of(sample);
    // The centre is some roundings off the mean, and this takes out what that adds.
    const Array drift = reduce(Reduction::sum, deviations, sample.axes);
    const Array squares = maximum(
        reduce(Reduction::sum, deviations * deviations, sample.axes) - drift * drift / count, 0);
    const Array divisor = count - static_cast<double>(correction);
    if (!sample.mask) {
        return {divisor.item().as<double>() > 0 ? squares / divisor : squares * 0, scale};
    }
    return {where(divisor > 0, squares / divisor, squares * 0), scale};
}

}  // namespace

Sample sample_of(const Array& array, const Axes& axes, Nans nans) {
    if (nans == Nans::skip && !is_exact(array.type()) && array.size() > 0) {
        return {array, axes, !apply(op::is_nan, array)};
    }
    return {array, axes};
}

Array average(const Sample& sample) {
    const Array& values = sample.values;
    if (reduced_count(values.shape(), sample.axes) == 0) {
        throw Error({"VALUE", "EMPTY"}, "an empty array has no mean");
    }
    const Array count = count_of(sample);
    const auto mean_of = [&](const Array& terms) {
        return reduce_over(sample, Reduction::sum, terms) / count;
    };
    if (is_exact(values.type())) {
        // Narrower integers cannot overflow their 64-bit sum, which is exact.
        return mean_of(has_more_digits_than_float64(values.type()) ? cast(values, DType::float64)
                                                                   : values);
    }
    const Array plain = mean_of(values);
    return unless_in_doubt(plain, !apply(op::is_finite, plain), [&] {
        // No array has enough elements for a sum of these to overflow.
        constexpr double headroom = 0x1p48;
        const Array careful = mean_of(values * (1 / headroom)) * headroom;
        // Scaling an infinite complex number would spoil its other part.
        return is_complex(values.type()) ? where(apply(op::is_finite, careful), careful, plain)
                                         : careful;
    });
}

Array variance(const Sample& sample, std::int64_t correction) {
    const auto [scaled, scale] = scaled_variance(sample, correction);
    return scaled / scale / scale;
}

Array standard_deviation(const Sample& sample, std::int64_t correction) {
    const auto [scaled, scale] = scaled_variance(sample, correction);
    return apply(op::sqrt, scaled) / scale;
}

Deviations scaled_deviations(const Sample& sample) {
    const Array& values = sample.values;
    const auto counted = [&](const Array& deviations) {
        return sample.mask ? where(*sample.mask, deviations, 0) : deviations;
    };
    if (is_exact(values.type())) {
        // Taking one integer from the others leaves no offset for float64 to round.
        const Array offsets =
            has_more_digits_than_float64(values.type())
                ? precise_difference(
                      values, everywhere(sample, reduce_over(sample, Reduction::minimum, values)))
                : values;
        const Array centre = average({offsets, sample.axes, sample.mask});
        return {counted(cast(offsets, DType::float64) - everywhere(sample, centre)), 1.0};
    }
    const Array least = reduce_over(sample, Reduction::minimum, values);
    const Array greatest = reduce_over(sample, Reduction::maximum, values);
    const Array scale = scale_for(greatest - least);
    const Array centre = minimum(maximum(average(sample), least), greatest);
    return {counted(values * everywhere(sample, scale) - everywhere(sample, centre * scale)),
            scale};
}

}  // namespace pinion
