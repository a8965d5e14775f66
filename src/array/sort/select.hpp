#pragma once

#include "array/core/array.hpp"

namespace pinion {

/// Whether finding so many elements of each row is quicker than sorting the rows.
bool suits_selection(std::int64_t row_length, std::int64_t wanted);

/// The elements that sorting the rows of a matrix would put at `ranks`, a matrix with a column for
/// each of those rows.
Array select_ranks(Device& device, const Array& rows, const Array& ranks);

}  // namespace pinion
