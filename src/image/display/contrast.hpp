#pragma once

// The range of values that is spread over the levels of a display.

#include "array/core/array.hpp"

namespace pinion::display {

/// The values that get the first and the last level. They are finite and differ, and `low` may be
/// the greater.
struct ValueRange {
    double low = 0;
    double high = 1;

    bool operator==(const ValueRange&) const = default;

    /// Checks two numbers from a user.
    static ValueRange of(const Array& ends);

    /// The factor that takes a value's distance from `low` to one of `levels`. It is finite in the
    /// real type `type`.
    double scale(std::int64_t levels, DType type) const;
};

/// A range that is given, or a way to find it.
struct Contrast {
    enum class Rule : std::uint8_t {
        given,
        /// From 0 to what is white in the image's type.
        full,
        /// From the least finite value to the greatest. This waits for the device.
        automatic,
    };

    Rule rule = Rule::full;
    ValueRange given;

    ValueRange range_for(const Array& values) const;
};

/// The real type in which levels are computed from `type`. Complex is refused.
DType level_type(DType type);

/// The image as rows, columns and 1 to 4 channels, which are marked. A vector is a column.
Array as_picture(const Array& image);

/// A picture as uint8, in which the last of 2 or 4 channels is alpha: as many stains become RGB.
/// The contrast is not applied to alpha. This fuses.
Array to_eight_bits(const Array& picture, const Contrast& contrast);

}  // namespace pinion::display
