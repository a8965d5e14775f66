#pragma once

#include "array/core/array.hpp"

namespace pinion::signals {

/// Which results to compute of a signal that has `up` - 1 zeros put after each sample, and is then
/// convolved in full: `count` of them, from `first` in steps of `down`.
struct Rates {
    std::int64_t up = 1;
    std::int64_t down = 1;
    std::int64_t first = 0;
    std::int64_t count = 0;
};

/// Adds up each result directly, and skips the zeros. `taps` is a vector that is not empty. The
/// samples are inexact, and give their precision to the result.
Array polyphase_filter(const Array& samples, const Array& taps, std::size_t axis,
                       const Rates& rates);

}  // namespace pinion::signals
