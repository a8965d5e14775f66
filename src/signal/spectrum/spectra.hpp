#pragma once

// Spectra of the overlapping segments of signals.

#include "signal/samples.hpp"

namespace pinion::signals {

/// How a signal is cut, and what is done to each segment.
struct Segmenting {
    /// As long as a segment, and no longer than the signal.
    Numbers window;
    /// From the start of a segment to that of the next.
    std::int64_t hop;
    /// Of the transform: a segment with zeros after it.
    std::int64_t length;
    std::optional<TrendKind> trend;
    /// Whether to leave out the negative frequencies, of a real signal.
    bool is_one_sided;
    /// Whether power is for each unit of frequency, rather than for each bin.
    bool is_density;
    double rate;

    std::int64_t count_in(std::int64_t samples) const {
        return (samples - std::ssize(window)) / hop + 1;
    }

    Array frequencies() const;
    /// Of the segments' middles.
    Array times(std::int64_t samples) const;
};

// In these results the frequencies take the place of the samples. Any segments are the last axis.

Array segment_transforms(const Array& samples, std::size_t axis, const Segmenting& segmenting);
Array segment_powers(const Array& samples, std::size_t axis, const Segmenting& segmenting);

/// Welch's estimate. It never holds all the segments at once.
Array mean_power(const Array& samples, std::size_t axis, const Segmenting& segmenting);

/// The same by the median, corrected for its bias on noise.
Array median_power(const Array& samples, std::size_t axis, const Segmenting& segmenting);

}  // namespace pinion::signals
