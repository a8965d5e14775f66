#pragma once

// The edges of a histogram's bins.

#include <limits>
#include <vector>

#include "array/bins/histogram.hpp"

namespace pinion {

/// Holds every float64, and every integer of 64 bits.
using Edge = long double;
static_assert(std::numeric_limits<Edge>::digits >= 64);

Edge edge_at(const Scalar& value);

/// As NumPy places them: at equal steps in float64, and then rounded to float32 for such elements.
/// For integers so large that float64 has few digits left for a fraction, they are exact.
std::vector<Edge> even_edges(std::int64_t bins, Edge low, Edge high, DType type);

/// The edges as values of the elements' own type, so that comparing is exact and needs no float64:
/// the least value of each bin, and then the greatest of the last. Bins past the type's range are
/// left out, and the result is empty if no value of the type can be in any bin.
Array thresholds(const std::vector<Edge>& edges, DType type);

}  // namespace pinion
