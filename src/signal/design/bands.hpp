#pragma once

#include "signal/samples.hpp"

namespace pinion::signals {

enum class Band : std::uint8_t { lowpass, highpass, bandpass, bandstop };

/// Frequencies as shares of half the sampling rate. They must rise, and lie between 0 and that.
Numbers relative_frequencies(Numbers frequencies, double rate);

/// Refuses a number of edges that the band does not have.
void check_edges(Band band, const Numbers& edges);

}  // namespace pinion::signals
