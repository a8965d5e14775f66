#pragma once

// The parameters that the colour functions share with the commands that show pictures.

#include "image/display/contrast.hpp"
#include "image/display/palette.hpp"
#include "lang/functions/function.hpp"

namespace pinion {

/// A name, or a table of colours.
template <>
display::Palette from_value(const Value& value);

/// "auto", "full", or two numbers.
template <>
display::Contrast from_value(const Value& value);

/// Three or four integers.
template <>
display::Colour from_value(const Value& value);

}  // namespace pinion
