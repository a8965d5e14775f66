#pragma once

#include "array/core/array.hpp"

namespace pinion {

/// The sign of the exponent is - for `forward` and + for `inverse`. Neither scales.
enum class Direction : std::uint8_t { forward, inverse };

/// The discrete Fourier transform along `axes`, which may be negative, for any lengths. The result
/// has the complex type that goes with the array's.
Array fourier_transform(const Array& array, const Axes& axes, Direction direction);

}  // namespace pinion
