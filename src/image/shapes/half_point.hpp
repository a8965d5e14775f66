#pragma once

// Exact geometry on the pixels of a picture or a volume. A picture is slice 0.

#include <array>
#include <cstdint>
#include <vector>

namespace pinion {

/// The pixels of one row from `first` to `last`, with both included.
struct PixelRun {
    std::int64_t slice;
    std::int64_t row;
    std::int64_t first;
    std::int64_t last;
};

/// Always in row-major order.
using PixelRuns = std::vector<PixelRun>;

/// The slice, the row and the column, each doubled, so that the sides of pixels are whole too.
using HalfPoint = std::array<std::int64_t, 3>;

/// The divisor is above 0.
constexpr std::int64_t quotient_below(std::int64_t dividend, std::int64_t divisor) {
    return dividend / divisor - (dividend % divisor < 0 ? 1 : 0);
}

constexpr std::int64_t quotient_above(std::int64_t dividend, std::int64_t divisor) {
    return -quotient_below(-dividend, divisor);
}

}  // namespace pinion
