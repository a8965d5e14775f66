#pragma once

// Taking an image's channels apart, and treating them differently.

#include <functional>

#include "image/image.hpp"

namespace pinion {

/// One channel, without that axis. An image without channels is its own plane 0.
Array plane(const Array& image, std::int64_t channel);

/// With the channels as the first axis, which for an image that has none is a new one.
Array channels_first(const Array& image);

/// With the first axis as the channels.
Array channels_last(const Array& planes);

/// A view of the image without its alpha.
Array without_alpha(const Array& image);

/// The channel of each sample, in the image's shape. Within a kernel it costs no memory.
Array channel_numbers(const Array& image);

/// `result` with the alpha of `image`, moved to the result's full scale. This fuses.
Array with_alpha_of(const Array& image, const Array& result);

/// Applies a transform that keeps shape and type to each channel but alpha, as a grey image.
Array for_each_plane(const Array& image, const std::function<Array(const Array&)>& transform);

}  // namespace pinion
