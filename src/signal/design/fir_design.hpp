#pragma once

// Filters with a finite response, by the window method. Frequencies are shares of half the sampling
// rate.

#include "signal/design/windows.hpp"

namespace pinion::signals {

/// The response changes between passing and stopping at each of `edges`. If `is_scaled`, the gain
/// in the middle of the first band that passes is exactly 1.
Numbers windowed_filter(std::int64_t taps, const Numbers& edges, const Window& window,
                        bool passes_zero, bool is_scaled);

/// The Kaiser window that gives transitions of this width.
Window window_for_transition(std::int64_t taps, double width);

}  // namespace pinion::signals
