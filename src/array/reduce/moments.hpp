#pragma once

// Means and spreads that hold for any offset and any scale, with the rules of reduce.hpp.
//
// Each is computed plainly, and again with care only where that result shows that it may have
// overflowed, vanished or drowned in the offset. Looking at the result waits for the device.

#include "array/core/array.hpp"

namespace pinion {

/// Where NaNs are skipped, a result is NaN only if all its elements are.
enum class Nans : std::uint8_t { propagate, skip };

/// As `mean`, but right even if the sum overflows.
Array average(const Array& array, const Axes& axes, Nans nans = Nans::propagate);

/// The sum of squared deviations over n - `correction`, or 0 where that is not positive.
Array variance(const Array& array, const Axes& axes, std::int64_t correction, Nans nans);

/// The root of that, which may be finite where the variance is not.
Array standard_deviation(const Array& array, const Axes& axes, std::int64_t correction, Nans nans);

/// The elements less their mean are `values * 2^exponent`, where the largest values are near 1.
struct Deviations {
    /// 0 for a NaN that is skipped.
    Array values;
    /// A whole real for each element of a reduction's result.
    Array exponent;
};

/// Of real elements, along axes that are not empty.
Deviations scaled_deviations(const Array& array, const Axes& axes, Nans nans = Nans::propagate);

}  // namespace pinion
