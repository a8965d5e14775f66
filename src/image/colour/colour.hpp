#pragma once

// Colour images have 3 channels, or 4 with alpha, which is kept.

#include <optional>

#include "array/core/array.hpp"

namespace pinion {

/// Exchanges channels 0 and 2. With three channels it is a view.
Array swap_rgb(const Array& image);

/// Rec. 709's weighted sum of the samples as they are. With `keep_channels` it replaces red, green
/// and blue; else the channel axis goes. A grey image stays as it is. This fuses.
Array grey(const Array& image, bool keep_channels, std::optional<DType> type);

/// Refuses an image that lacks the channel mark, or has neither 3 nor 4 channels.
void check_colour(const Array& image);

}  // namespace pinion
