#pragma once

// Fourier transforms on a device, through VkFFT.

#include "array/fft/fft.hpp"

namespace pinion {

/// Whether the device has the work-groups that VkFFT's kernels assume.
bool suits_vkfft(const Device& device);

/// Transforms a complex array, dense from offset 0, along its last axis, which is longer than 1.
Array vkfft_transform(Device& device, const Array& rows, Direction direction);

}  // namespace pinion
