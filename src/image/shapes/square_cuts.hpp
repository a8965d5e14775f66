#pragma once

#include <array>
#include <cstddef>

namespace pinion {

/// Marching squares. The corners of a square are given in order round it, and side i leads from
/// corner i to the next. This calls `cut(from, to)` with the sides that each stretch of a region's
/// outline joins. Corners that are inside, but meet only across the diagonal, are cut off apart.
template <class Cut>
void for_each_cut(const std::array<bool, 4>& is_inside, const Cut& cut) {
    for (const std::size_t from : {3, 2, 1, 0}) {
        if (!is_inside[from] && is_inside[(from + 1) % 4]) {
            std::size_t to = from + 1;
            while (is_inside[(to + 1) % 4]) {
                ++to;
            }
            cut(from, to % 4);
        }
    }
}

}  // namespace pinion
