#pragma once

// Choosing a threshold from an image's histogram. Foreground is what lies above it.

#include "array/core/array.hpp"

namespace pinion {

enum class ThresholdMethod : std::uint8_t {
    /// The greatest variance between the two classes.
    otsu,
    /// The least cross entropy between the image and its two class means.
    li,
    /// The bin furthest below the line from the peak to the end of the longer tail.
    triangle,
};

/// A vector on the host, with a threshold for each channel: int64 if they are levels of an integer
/// image, else float64. Samples that are not finite are ignored. `bins` is for the images that
/// `integer_levels` does not take.
Array choose_threshold(const Array& image, ThresholdMethod method, std::int64_t bins);

}  // namespace pinion
