#pragma once

// The built-in structuring elements, as arrays on the host.

#include "array/core/array.hpp"

namespace pinion {

enum class ElementKind : std::uint8_t { box, cross, ball, diamond, mean, gauss };

/// `bool`, except for `mean` and `gauss`, which are float64 and add up to 1.
Array element_of_kind(ElementKind kind, const Dims& size);

/// `length` cells of a 2-D line, at an angle in degrees anticlockwise from a row.
Array line_element(std::int64_t length, double degrees);

}  // namespace pinion
