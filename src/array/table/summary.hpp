#pragma once

#include "array/table/groups.hpp"

namespace pinion {

enum class Statistic : std::uint8_t { count, sum, mean, minimum, maximum, median };

/// The statistic of each group's rows of `column`, whose other axes stay. NaN is left out, and
/// where nothing else is there, a count or a sum is 0 and the others are NaN. The types are those
/// of the reductions.
Array summarise(Statistic statistic, const Array& column, const Groups& groups);

}  // namespace pinion
