#pragma once

// Choosing a threshold from an image's histogram. Foreground is what lies above it.

#include <vector>

#include "image/intensity/levels.hpp"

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

/// The same in two steps, for an image that is counted a part at a time.
class ThresholdBins {
public:
    /// `extremes` is any image that has the whole one's type, and its least and greatest finite
    /// sample in each channel.
    ThresholdBins(const Array& extremes, std::int64_t bins);

    /// The counts of the parts add up to those of the whole.
    Array count(const Array& part) const;

    Array choose(const Array& counts, ThresholdMethod method) const;

private:
    std::optional<IntegerLevels> levels_;
    /// Without levels, a range for each channel.
    std::vector<Interval> ranges_;
    std::int64_t bins_;
};

}  // namespace pinion
