#pragma once

// Morphological reconstruction. Nothing beyond an image's edge takes part.

#include "image/window.hpp"

namespace pinion {

enum class Growth : std::uint8_t { dilation, erosion };

/// The end of repeating a conditional dilation or erosion of `marker` by `element`, which must hold
/// its centre. NaN in `marker` starts nothing; NaN in `mask` stays, and nothing passes through it.
Array reconstruct(const Array& marker, const Array& mask, Growth growth, const Window& element);

/// The mask of the maxima from which every path to a higher pixel falls by `height` or more.
Array h_maxima(const Array& image, const Scalar& height, const Window& element);

}  // namespace pinion
