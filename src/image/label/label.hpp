#pragma once

// Connected components, in any rank and for each channel.
//
// A mask's non-zero pixels are its foreground. Two pixels are neighbours if they are one step
// apart along at most `connectivity` axes. Whole numbers may be labels, so in a plane that holds
// nothing else, neighbours belong to one component only if they are equal.

#include "array/core/array.hpp"

namespace pinion {

/// Whether a plane of reals holds anything but whole numbers. This waits for the device.
bool has_fractions(const Array& pixels);

/// int32: 0 for the background, and for each component a number from 1, in the row-major order of
/// their first pixels.
Array label(const Array& mask, std::int64_t connectivity);

/// The `bool` mask of those components of `mask` in which `marker`, of its shape, is ever non-zero.
Array keep_marked(const Array& mask, const Array& marker, std::int64_t connectivity);

/// The `bool` mask with every component of its background that does not reach the border filled.
Array fill_holes(const Array& mask, std::int64_t connectivity);

// These two keep the image's type.

/// Zero in place of each component of fewer than `least` pixels.
Array remove_small(const Array& image, std::int64_t least, std::int64_t connectivity);

/// Zero in place of each component that reaches the border.
Array clear_border(const Array& image, std::int64_t connectivity);

}  // namespace pinion
