#pragma once

// Ways to find the sample at a place in the order of a large window. Each gives nothing for work
// that it does not suit.

#include "image/rank/tiles.hpp"

namespace pinion {

struct RankJob {
    Device* device;
    Array image;
    /// In rising order.
    std::vector<Cell> cells;
    std::size_t place;
    Boundary boundary;
};

/// For 8-bit samples in a box. The cost does not grow with the box.
std::optional<Array> select_by_counts(const RankJob& job);

/// For any samples and cells. The cost grows with the window's edge.
std::optional<Array> select_by_ordinals(const RankJob& job);

}  // namespace pinion
