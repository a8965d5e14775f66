#pragma once

// Slopes, areas and trends along an axis, which may be negative. They are all array operations, and
// so they fuse.

#include "signal/samples.hpp"

namespace pinion::signals {

/// Central differences, and one-sided ones of `edge_order` at the ends. `spacing` is the step, or
/// the position of each sample.
Array gradient(const Array& samples, const Array& spacing, std::int64_t axis,
               std::int64_t edge_order);

/// `at` has the position of each sample, as a vector or in the samples' shape. Without it, they are
/// `step` apart.
Array trapezoid(const Array& samples, const std::optional<Array>& at, double step,
                std::int64_t axis);

/// Takes whole periods off each jump of `least_jump` or more, to leave it at most half a period.
Array unwrap(const Array& phases, double least_jump, std::int64_t axis, double period);

/// Each piece between `breaks` loses a trend of its own.
Array detrend(const Array& samples, std::int64_t axis, TrendKind kind, Numbers breaks);

}  // namespace pinion::signals
