#pragma once

// Recursive filters. They compute in float64 whatever the samples' type, which the result keeps.

#include "signal/filter/cascade.hpp"

namespace pinion::signals {

struct Filtered {
    Array samples;
    /// Absent unless one went in.
    std::optional<Array> state;
};

/// A state has an axis for the sections, and then the shape of the samples, with the order in place
/// of their length. The one that goes in may stretch to that.
Filtered filter(const Cascade& cascade, const Array& samples, std::size_t axis,
                const std::optional<Array>& state);

Shape state_shape(const Cascade& cascade, const Array& samples, std::size_t axis);

/// How a signal goes on beyond its ends: turned about the end sample, mirrored at it, or level.
enum class Extension : std::uint8_t { odd, even, constant };

/// Filters forwards and then backwards, each time from the steady state of the first sample, with
/// `margin` samples added at both ends.
Array filter_both_ways(const Cascade& cascade, const Array& samples, std::size_t axis,
                       Extension extension, std::int64_t margin);

}  // namespace pinion::signals
