#pragma once

// Orders that are built on `argsort`. Equal elements keep their order, and NaN comes last in both
// directions.

#include <span>

#include "array/core/array.hpp"

namespace pinion {

/// An array that rises where this one falls.
Array with_reversed_order(const Array& array);

/// The positions that sort rows by the first of `keys`, and rows that tie by the next. The keys are
/// vectors of one length, and there is at least one.
Array order_by_keys(std::span<const Array> keys);

/// The positions along `axis` of the `count` greatest or least elements, from the most extreme.
Array top_positions(const Array& array, std::int64_t count, std::int64_t axis, bool is_largest);

/// For each of `places`, the element at that position along `axis` in the same line. The caller has
/// checked the positions.
Array take_along(const Array& array, const Array& places, std::int64_t axis);

/// Whether each element equals one of `values`. NaN equals none.
Array is_among(const Array& array, const Array& values);

}  // namespace pinion
