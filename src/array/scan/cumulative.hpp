#pragma once

// Running totals along an axis, which may be negative, and the differences that undo them.

#include "array/core/array.hpp"

namespace pinion {

/// Each element is the sum of those up to and including it. Integers and `bool` add in 64 bits.
/// Reals are added as a tree or in a wider type, in an order that is fixed for each device.
Array cumulative_sum(const Array& array, std::int64_t axis);

/// The same for products.
Array cumulative_product(const Array& array, std::int64_t axis);

/// The least or the greatest so far, in the array's type. NaN propagates.
Array cumulative_minimum(const Array& array, std::int64_t axis);
Array cumulative_maximum(const Array& array, std::int64_t axis);

/// Each element less the one before it, `order` times over. The axis loses `order` elements.
Array difference(const Array& array, std::int64_t order, std::int64_t axis);

}  // namespace pinion
