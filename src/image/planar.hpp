#pragma once

// An image as one whole plane or volume for each channel. These are views.

#include "array/views.hpp"

namespace pinion {

/// With the channels as the first axis, which for an image that has none is a new one.
inline Array channels_first(const Array& image) {
    if (!image.has_channels()) {
        return insert_axis(image, 0);
    }
    Axes order = all_axes(image.rank() - 1);
    order.insert(0, static_cast<std::int64_t>(order.size()));
    return permute(image, order);
}

/// With the first axis as the channels.
inline Array channels_last(const Array& planes) {
    Axes order = all_axes(planes.rank());
    order.erase(0);
    order.push_back(0);
    return permute(planes, order).with_channels(true);
}

}  // namespace pinion
