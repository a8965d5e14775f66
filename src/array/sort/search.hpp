#pragma once

// Looking values up in a sorted vector.

#include <optional>

#include "array/core/array.hpp"

namespace pinion {

/// Whether a value goes before or after the elements that equal it.
enum class Side : std::uint8_t { left, right };

/// For each of `values`, the int64 position at which inserting it keeps `sorted` in order.
Array search_sorted(const Array& sorted, const Array& values, Side side);

/// The values at `x` of the straight lines through the points (`known_x`, `known_y`), whose x must
/// not fall. Beyond them it is `left` and `right`, by default the first and the last known y.
Array interpolate(const Array& x, const Array& known_x, const Array& known_y,
                  const std::optional<Scalar>& left, const std::optional<Scalar>& right);

}  // namespace pinion
