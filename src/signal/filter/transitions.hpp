#pragma once

// The matrices that take a filter's state across stretches of silence.
//
// For a narrow filter their entries are large, and cancel. So they are held to twice the precision
// of float64, which makes a scan as accurate as filtering one sample after another.

#include "signal/filter/cascade.hpp"

namespace pinion::signals {

/// The number of stretches that one stretch of the next level spans.
inline constexpr std::int64_t transition_fan = 4;

/// For each level, the matrices for 0 to `transition_fan` - 1 of its stretches. Those of level 0
/// are `length` samples long. Each entry is a float64 and then its remainder.
///
/// Gives nothing for a filter that is so unstable or ill-conditioned that a scan would be in doubt.
std::optional<Array> transition_table(const Cascade& cascade, std::int64_t length,
                                      std::int64_t levels);

}  // namespace pinion::signals
