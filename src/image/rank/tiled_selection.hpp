#pragma once

// The tuned ways to select. Each gives nothing for a window that it does not suit.

#include "image/rank/tiles.hpp"

namespace pinion {

/// For small windows. It builds a kernel for each window and place.
std::optional<Array> select_by_network(Tiles tiles, const std::vector<Cell>& cells,
                                       std::size_t place);

/// For 8-bit samples, in a time that grows with the window's width.
std::optional<Array> select_by_histogram(Tiles tiles, const std::vector<Cell>& cells,
                                         std::size_t place);

/// In a time that grows with the window's cells.
std::optional<Array> select_by_search(Tiles tiles, const std::vector<Cell>& cells,
                                      std::size_t place);

}  // namespace pinion
