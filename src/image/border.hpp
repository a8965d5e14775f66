#pragma once

// What a filter reads beyond an image's edge. border.cl is the same for kernels.

#include "array/shape/rearrange.hpp"

namespace pinion {

struct Boundary {
    Border border = Border::nearest;
    /// Every sample beyond a constant border.
    double value = 0;

    /// `value` as a sample of `type`, rounded and saturated as a result is.
    Scalar sample(DType type) const;

    /// The border as kernels take it.
    std::int32_t code() const { return static_cast<std::int32_t>(border); }
};

/// Stands for a position beyond a constant border.
inline constexpr std::int64_t outside = -1;

/// The position from 0 to `extent` - 1 that stands for one at any distance, or `outside`.
constexpr std::int64_t inside_position(std::int64_t position, std::int64_t extent, Border border) {
    if (position >= 0 && position < extent) {
        return position;
    }
    if (border == Border::constant) {
        return outside;
    }
    if (border == Border::nearest || extent == 1) {
        return position < 0 ? 0 : extent - 1;
    }
    const std::int64_t repeats_edge = border == Border::reflect ? 1 : 0;
    const std::int64_t period = border == Border::wrap ? extent : 2 * (extent - 1 + repeats_edge);
    const std::int64_t phase = (position % period + period) % period;
    return phase < extent ? phase : period - repeats_edge - phase;
}

/// Defines INDEX, as `long` or `int`, and adds border.cl. An `int` must hold twice any extent.
Defines border_defines(bool wide_index);

}  // namespace pinion
