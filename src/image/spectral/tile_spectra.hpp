#pragma once

#include "image/linear/pass.hpp"

namespace pinion {

/// Correlates with a window along the last two spatial axes by Fourier transforms of tiles, at a
/// cost that hardly grows with the window. NaN stays in its windows. Unless `summation` asks for a
/// transform, sums of integers are exact, and others about as accurate as direct ones, whatever
/// the range of the samples.
///
/// Gives nothing if the device or the window does not suit, or direct sums would be quicker.
std::optional<Array> correlate_spectra(const Array& image, const Stencil& stencil, const Pass& pass,
                                       Summation summation);

}  // namespace pinion
