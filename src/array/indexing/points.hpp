#pragma once

// Elements at a list of points. There is an array of positions for each of the first few axes, and
// these broadcast together, where `select` would take every pair.

#include <functional>

#include "array/indexing/index.hpp"

namespace pinion {

Array select_points(const Array& array, std::span<const Array> positions);

/// Calls `change` on `target` with those axes merged into one, and with the points' index there.
void change_points(Array& target, std::span<const Array> positions,
                   const std::function<void(Array& merged, Index index)>& change);

}  // namespace pinion
