#pragma once

#include "array/core/array.hpp"

namespace pinion {

/// For each spot, the int64 number of its track, from 1 in the order in which tracks start.
/// `positions` has a row for each of `frames`, which are whole numbers in any order. A spot may
/// continue a track that was last seen within `distance`, and has since missed at most `gap`
/// frames. Each frame's links have the least sum of squared lengths, in which a spot that starts a
/// track counts as a link of `distance`.
Array link_spots(const Array& frames, const Array& positions, double distance, std::int64_t gap);

}  // namespace pinion
