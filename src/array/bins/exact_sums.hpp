#pragma once

// Sums by key on a GPU, by atomic additions. Those come in any order, so reals are added as long
// integers, without rounding: the result then repeats exactly.

#include <optional>

#include "array/core/array.hpp"

namespace pinion {

bool suits_exact_sums(const Device& device);

/// The `count` sums of a matrix's rows, by a vector of integers; none of the three is empty. Gives
/// nothing if a key is out of range.
std::optional<Array> exact_sums(Device& device, const Array& keys, const Array& values,
                                std::int64_t count);

}  // namespace pinion
