#pragma once

// Counts of the elements in each bin. A bin holds its lower edge, and the last also its upper edge;
// elements outside the bins, and NaNs, are not counted. The counts are an int64 vector or, for an
// array that has channels, bins x channels.

#include <optional>

#include "array/core/array.hpp"

namespace pinion {

/// The most counts in one histogram, over all its channels.
inline constexpr std::int64_t most_bins = std::int64_t{1} << 26;

struct Interval {
    double low = 0;
    double high = 0;
};

/// With bins of equal width. Their number defaults to 256, and their range to that of the elements;
/// but `bool` and uint8 by default have a bin for each value of the type.
Array histogram(const Array& array, std::optional<std::int64_t> bins = {},
                std::optional<Interval> range = {});

/// The ends of a range, which may be integers that float64 would round.
struct Ends {
    Scalar low;
    Scalar high;
};

/// The same for such a range.
Array histogram_within(const Array& array, std::optional<std::int64_t> bins,
                       const std::optional<Ends>& range);

/// With a bin for each integer from 0. The caller has checked that the elements are integers in
/// that range. Nothing is uploaded.
Array count_values(const Array& array, std::int64_t bins);

/// With a bin between each two of `edges`, which must not fall.
Array histogram_between(const Array& array, const Array& edges);

/// Checks a number of bins from a user.
void check_bin_count(std::int64_t bins, std::int64_t most = most_bins);

}  // namespace pinion
