#pragma once

// Rearrangements that reverse, shift or repeat an array.

#include "array/core/array.hpp"

namespace pinion {

/// What lies beyond the end of `abcd`.
enum class Border : std::uint8_t {
    /// A given value.
    constant,
    /// aa|abcd
    nearest,
    /// ba|abcd
    reflect,
    /// cb|abcd
    mirror,
    /// cd|abcd
    wrap,
};

/// A view.
Array flip(const Array& array, const Axes& axes);

/// One shift for all the axes, or one for each.
Array roll(const Array& array, const Dims& shifts, const Axes& axes);

/// Widths are for each axis, or for each but the channels. A margin may be wider than the array.
Array pad(const Array& array, Dims before, Dims after, Border border, const Array& value);

/// The counts align with the last axes; more counts than axes add axes in front.
Array tile(const Array& array, Dims counts);

}  // namespace pinion
