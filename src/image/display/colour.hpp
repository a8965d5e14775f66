#pragma once

// Colour for what has none. The results are uint8, with a new last axis of channels.

#include <optional>

#include "image/display/contrast.hpp"
#include "image/display/palette.hpp"

namespace pinion::display {

/// Each value's nearest colour, where the palette spans the range.
Array colour_map(const Array& image, const Palette& palette, const Contrast& contrast,
                 const Colour& for_nan);

/// A colour for each label, and black for 0. With a background, grey or colour, the labels tint
/// that by `opacity` instead.
Array colour_labels(const Array& labels, const std::optional<Array>& background, double opacity,
                    const Contrast& contrast);

}  // namespace pinion::display
