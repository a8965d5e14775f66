#pragma once

#include "signal/samples.hpp"

namespace pinion::signals {

/// A least-squares polynomial in a window that slides along a signal.
struct SlidingFit {
    std::int64_t window;
    std::int64_t degree;
    std::int64_t derivative = 0;
    /// The distance between samples.
    double step = 1;
};

/// The fit's value or derivative at the middle of each window. Without a border, the fits of the
/// first and the last whole window give the results near the ends.
Array savitzky_golay(const Array& samples, const SlidingFit& fit, std::int64_t axis,
                     std::optional<Border> border, double value);

}  // namespace pinion::signals
