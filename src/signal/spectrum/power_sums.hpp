#pragma once

// The total power of many short segments, by one kernel that keeps each in local memory from its
// samples to its power. Storing the segments and their transforms would take several times as long.

#include "signal/samples.hpp"

namespace pinion::signals {

/// Whether the type is real, and the length fits and has only small prime factors.
bool suits_power_sums(const Device& device, DType type, std::int64_t length);

/// The last two axes of `segments` are the segments and their samples, in a view of a dense array
/// with a row for each channel. The result has the `length` bins in their place.
Array power_sums(Device& device, const Array& segments, const Array& window, std::int64_t length,
                 std::optional<TrendKind> trend);

}  // namespace pinion::signals
