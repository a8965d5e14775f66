#pragma once

// Images as shifts and registration compare them.

#include <optional>

#include "array/core/array.hpp"

namespace pinion {

/// The mean of the channels but alpha, as float32 from 0 to 1, with NaN for what is not finite.
/// There is none for an image that has only one level.
std::optional<Array> brightness_to_match(const Array& image);

/// Makes NaN of what two of those owe to the instrument: lone pixels that stand out at the same
/// place, and the dark round a field of view. These would outvote the scene for a shift of 0.
/// Gives whether the images have changed.
bool leave_out_fixed_pixels(Array& image, Array& reference);

}  // namespace pinion
