#pragma once

// What labels and distances share: they work on one channel at a time, with 32-bit positions.

#include <functional>

#include "array/core/array.hpp"

namespace pinion {

/// Positions and labels are int32, with room for kernels to step past the end.
inline constexpr std::int64_t most_plane_pixels = 2'000'000'000;

/// As `check_image`, and refuses a channel of more than `most_plane_pixels`.
void check_planes(const Array& image);

/// The image of `type` whose planes `compute` gives. That is not called for an empty image.
Array by_planes(const Array& image, DType type,
                const std::function<Array(std::int64_t channel)>& compute);

}  // namespace pinion
