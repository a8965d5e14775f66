#pragma once

// Evenly spaced values. Whole numbers stay exact on the way to an integer type.

#include <optional>

#include "array/core/array.hpp"

namespace pinion {

/// `count` values, both ends included. An integer type takes them truncated.
Array evenly_spaced(const Scalar& first, const Scalar& last, std::int64_t count, DType type);

/// The values short of `stop`, which leaves out one that only rounding keeps from being `stop`.
/// The default type is int64 if all three are integers, and else float64.
Array stepped_range(const Scalar& start, const Scalar& stop, const Scalar& step,
                    std::optional<DType> type);

}  // namespace pinion
