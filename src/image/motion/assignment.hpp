#pragma once

#include <cstddef>
#include <vector>

namespace pinion {

struct Offer {
    std::size_t column;
    /// Not negative.
    double cost;
};

/// For each row, the column of one of its offers, so that no column is taken twice and the total
/// cost is least. Each row must have an offer that no other has. The time follows the sizes of the
/// clusters of rows that compete.
std::vector<std::size_t> cheapest_assignment(const std::vector<std::vector<Offer>>& offers,
                                             std::size_t columns);

}  // namespace pinion
