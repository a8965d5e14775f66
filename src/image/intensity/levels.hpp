#pragma once

// How often each grey level occurs in an image.

#include <optional>

#include "array/bins/histogram.hpp"

namespace pinion {

/// The least and the greatest finite sample, if there is one. This waits for the device.
std::optional<Interval> finite_range(const Array& image);

/// A bin for each value of an integer image.
struct IntegerLevels {
    /// The value of bin 0.
    std::int64_t first = 0;
    std::int64_t bins = 0;
};

/// Each sample's bin, as uint8 or uint16, where bin 0 has the value `first`.
Array bin_numbers_from(std::int64_t first, const Array& image);

/// Absent for reals, and for integers that span more than 65536 values or pass 2^53. The image
/// must not be empty. Unless samples are bytes, this waits for the device.
std::optional<IntegerLevels> integer_levels(const Array& image);

}  // namespace pinion
