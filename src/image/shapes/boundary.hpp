#pragma once

// The sizes of objects' boundaries, as float64 vectors. Labels are int32 from 0 to `count`, and
// label n has element n - 1. Only the pixels at a boundary cost more than one pass.

#include <vector>

#include "array/core/array.hpp"

namespace pinion {

/// In 2-D, the length of a path through the centres of the outermost pixels.
Array traced_perimeters(const Array& labels, std::int64_t count,
                        const std::vector<double>& spacing);

/// The sum over all cells of a table from cell_weights.hpp.
Array total_over_cells(const Array& labels, std::int64_t count, std::vector<double> weights);

}  // namespace pinion
