#pragma once

// Means and spreads that hold for any offset and any scale, with the rules of reduce.hpp. None of
// them looks at a result on a device, so none waits for it.

#include <optional>

#include "array/core/array.hpp"

namespace pinion {

/// Where NaNs are skipped, a result is NaN only if all its elements are.
enum class Nans : std::uint8_t { propagate, skip };

/// The elements that count towards each result of a reduction.
struct Sample {
    Array values;
    Axes axes;
    /// Has the shape of `values`. Where it selects nothing, the result is NaN.
    std::optional<Array> mask;
};

Sample sample_of(const Array& array, const Axes& axes, Nans nans);

/// As `mean`, but right even if the sum overflows.
Array average(const Sample& sample);

/// The sum of squared deviations over n - `correction`, or 0 where that is not positive.
Array variance(const Sample& sample, std::int64_t correction);

/// The root of that, which may be finite where the variance is not.
Array standard_deviation(const Sample& sample, std::int64_t correction);

/// The elements less a centre that is within rounding of their mean, all times `scale`.
struct Deviations {
    /// 0 for an element that does not count.
    Array values;
    /// For each result, a power of two that lets a sum of their squares neither overflow nor
    /// vanish.
    Array scale;
};

/// Of real elements, along axes that are not empty.
Deviations scaled_deviations(const Sample& sample);

}  // namespace pinion
