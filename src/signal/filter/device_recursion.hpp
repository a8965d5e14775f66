#pragma once

// A linear recurrence is a scan. Each chunk of a signal is filtered from rest, which gives the
// state that it leaves; a scan of those gives the state in which each really starts; and from that
// each is filtered again.

#include "signal/filter/cascade.hpp"

namespace pinion::signals {

/// The most states that a kernel holds.
inline constexpr std::int64_t most_device_states = 32;

/// Takes real samples. Gives nothing if the filter does not allow a scan, and there are too few
/// channels to keep the device busy without one.
std::optional<Stream> recurse_on_device(Device& device, const Cascade& cascade,
                                        const Stream& stream, Heading heading);

}  // namespace pinion::signals
