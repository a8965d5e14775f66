#pragma once

// The edges of a histogram's bins.

#include <compare>
#include <vector>

#include "array/bins/histogram.hpp"

namespace pinion {

/// Holds every float64 and every integer of 64 bits, as a `long double` does not on every machine.
struct Edge {
    double nearest = 0;
    /// What rounding has taken from a large number. It is zero unless `nearest` is whole.
    double rest = 0;

    std::partial_ordering operator<=>(const Edge&) const = default;
};

Edge edge_at(const Scalar& value);

/// As NumPy places them: at equal steps in float64, and then rounded to float32 for such elements.
/// For integers so large that float64 has few digits left for a fraction, they are exact.
/// Equal ends are moved apart by 1.
std::vector<Edge> even_edges(std::int64_t bins, Edge low, Edge high, DType type);

/// The edges as values of the elements' own type, so that comparing is exact and needs no float64:
/// the least value of each bin, and then the greatest of the last. Bins past the type's range are
/// left out, and the result is empty if no value of the type can be in any bin.
Array thresholds(const std::vector<Edge>& edges, DType type);

}  // namespace pinion
