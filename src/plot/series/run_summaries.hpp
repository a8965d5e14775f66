#pragma once

// The few values of a long vector that decide how a column of pixels looks.

#include "array/core/array.hpp"
#include "plot/axes/axis.hpp"

namespace pinion::plot {

struct RunSummary {
    double first = 0;
    double last = 0;
    /// Among the values that have a place on the scale. If none has, `least` is the greater.
    double least = unbounded;
    double greatest = -unbounded;
};

/// For the run between each two of `bounds`, which do not fall. The vector is dense, and float32
/// or float64. Only the summaries leave its device.
std::vector<RunSummary> summarise_runs(const Array& vector, std::span<const std::int64_t> bounds,
                                       Scale scale);

}  // namespace pinion::plot
