#pragma once

// Selection networks: straight-line code of minima and maxima that finds one place in the order
// of a window, for several results in a column at once.

#include <string>

#include "image/rank/tiles.hpp"

namespace pinion {

/// The statements of `select_in_column` in network.cl. Cells are from the tile's corner, and their
/// `pixel` is a column.
std::string selection_network(const std::vector<Cell>& cells, std::size_t place, std::int64_t rows,
                              bool finds_nan);

}  // namespace pinion
