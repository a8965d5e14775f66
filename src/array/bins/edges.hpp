#pragma once

// The edges of a histogram's bins.

#include <vector>

#include "array/bins/histogram.hpp"

namespace pinion {

/// As NumPy places them: at equal steps in float64, and then rounded to float32 for such elements.
std::vector<double> even_edges(std::int64_t bins, Interval range, DType type);

/// The edges as values of the elements' own type, so that comparing is exact and needs no float64:
/// the least value of each bin, and then the greatest of the last. Bins past the type's range are
/// left out, and the result is empty if no value of the type can be in any bin.
Array thresholds(const std::vector<double>& edges, DType type);

}  // namespace pinion
