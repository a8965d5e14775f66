#pragma once

// Conversions between sRGB and other colour spaces.
//
// RGB and HSV run from 0 to the full scale of their type. Lab and YCbCr have their own units,
// whatever the type. Alpha goes from one full scale to the other.

#include <optional>

#include "array/core/array.hpp"

namespace pinion {

enum class Conversion : std::uint8_t {
    rgb_to_hsv,
    hsv_to_rgb,
    /// CIE L*a*b*, under the illuminant D65.
    rgb_to_lab,
    lab_to_rgb,
    /// BT.601, with Y from 16 to 235.
    rgb_to_ycbcr,
    ycbcr_to_rgb,
};

/// The result is real unless `type` says otherwise.
Array convert_colours(const Array& image, Conversion conversion, std::optional<DType> type);

}  // namespace pinion
