#pragma once

// Changing the rate of signals by a ratio of integers, along an axis that may be negative.

#include <variant>

#include "signal/design/windows.hpp"

namespace pinion::signals {

/// What lies beyond the ends: a border, the channel's mean, or the line through both ends.
struct Surroundings {
    enum class Kind : std::uint8_t { border, mean, line };

    Kind kind = Kind::border;
    Border border = Border::constant;
    double value = 0;
};

/// The result starts at the time of the first sample. The low-pass filter is designed with a
/// window, or else is given as its taps.
Array resample(const Array& samples, std::int64_t up, std::int64_t down, std::int64_t axis,
               const std::variant<Window, Array>& filter, const Surroundings& surroundings);

/// Puts `up` - 1 zeros between the samples, convolves in full, and keeps one result in `down`.
Array up_filter_down(const Array& taps, const Array& samples, std::int64_t up, std::int64_t down,
                     std::int64_t axis);

}  // namespace pinion::signals
