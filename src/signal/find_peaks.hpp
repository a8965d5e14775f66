#pragma once

// The local maxima of signals, chosen and measured as SciPy's `find_peaks` does.

#include <map>
#include <optional>

#include "array/core/array.hpp"

namespace pinion::signals {

/// Each limit is a number, or stretches to the signal's shape. Both are included.
struct Limits {
    Array least;
    std::optional<Array> greatest;
};

struct PeakConditions {
    std::optional<Limits> plateau_size;
    std::optional<Limits> height;
    /// On the rise over both neighbours.
    std::optional<Limits> threshold;
    std::optional<double> distance;
    std::optional<Limits> prominence;
    std::optional<Limits> width;
    /// The length of the stretch around a peak in which its bases are sought.
    std::optional<double> window;
    /// How far down its prominence a peak's width is taken.
    double relative_height = 0.5;
};

struct Peaks {
    /// Of a vector, the positions. Of more axes, a row of coordinates for each, channel by channel.
    Array places;
    /// What the conditions measured, under SciPy's names. Positions are along the axis.
    std::map<std::string_view, Array> properties;
};

Peaks find_peaks(const Array& samples, std::int64_t axis, const PeakConditions& conditions);

}  // namespace pinion::signals
