#pragma once

// Bringing an array of any size down to what a window can show. None of these moves the array.

#include <span>

#include "array/core/array.hpp"

namespace pinion::display {

/// `count` evenly spaced places along an axis, where element `i` reaches from `i` to `i + 1`.
struct Places {
    double first = 0;
    double step = 1;
    std::int64_t count = 0;
};

/// The pixels of a picture in some of its rows and columns, which the caller has checked.
Array pick_pixels(const Array& picture, std::span<const std::int64_t> rows,
                  std::span<const std::int64_t> columns);

/// The pixels of a picture, which is not empty, at a grid of places. Past an edge lies the nearest.
Array sample_picture(const Array& picture, const Places& rows, const Places& columns);

/// Evenly spaced elements: at most `most`, but with all the channels.
Array thinned(const Array& array, std::int64_t most);

}  // namespace pinion::display
