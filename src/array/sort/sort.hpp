#pragma once

// Sorting along an axis, which may be negative. Sorts are stable; key.hpp gives the order.

#include "array/core/array.hpp"

namespace pinion {

Array sort(const Array& array, std::int64_t axis);

/// The int64 positions along the axis from which `sort` takes its elements.
Array argsort(const Array& array, std::int64_t axis);

/// A sorted vector with each value of the array once. All NaNs count as one value.
Array unique(const Array& array);

}  // namespace pinion
