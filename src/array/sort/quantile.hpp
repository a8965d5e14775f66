#pragma once

// Order statistics along axes, which may be negative and go from the result, as in a reduction.
// Integers give float64. An empty axis is an error.

#include "array/core/array.hpp"
#include "array/reduce/moments.hpp"

namespace pinion {

Array median(const Array& array, const Axes& axes, Nans nans);

/// Interpolates linearly between the sorted elements: the least is at 0 and the greatest at 1.
/// Several `fractions` give the result a first axis with a position for each.
Array quantile(const Array& array, const Array& fractions, const Axes& axes, Nans nans);

}  // namespace pinion
