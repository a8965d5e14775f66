#pragma once

// Totals over the pixels of each label. Labels are int32 from 0 to `count`, and label n has row
// n - 1. The row of a label that does not occur has an area of 0, and is otherwise arbitrary.

#include "array/core/array.hpp"

namespace pinion {

/// Stands for a position in `ShapeTally::bounds`, so that the least is found as a greatest.
inline constexpr std::int32_t far_end = INT32_MAX;

struct ShapeTally {
    /// int64, wrapping: the area, the sum of each coordinate, and a square matrix with the sums of
    /// their products on and above its diagonal and zeros below.
    Array sums;
    /// int32: the greatest of each coordinate, then the greatest of `far_end` less each.
    Array bounds;
};

/// Each has a column for each channel. NaN propagates.
struct SampleTally {
    /// Of the samples' `total_type`.
    Array sum;
    Array minimum;
    Array maximum;
};

ShapeTally tally_shapes(const Array& labels, std::int64_t count);

/// `samples` has a row for each pixel, and a column for each channel.
SampleTally tally_samples(const Array& labels, std::int64_t count, const Array& samples);

}  // namespace pinion
