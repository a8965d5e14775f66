#pragma once

#include <optional>

#include "array/core/array.hpp"

namespace pinion {

/// For each key from 0 to `count` - 1, the sum of the values that have it. `count` defaults to one
/// more than the greatest key.
///
/// The shape of `values` starts with that of `keys`, and the result has `count` in place of those
/// axes. A plain number stands for a value at every key. Types and rounding are as in any sum: it
/// repeats exactly on one device.
Array sum_by_key(const Array& keys, const Array& values, std::optional<std::int64_t> count);

}  // namespace pinion
