#pragma once

// Spreading grey levels evenly, for each channel. Alpha is kept.

#include "array/core/array.hpp"

namespace pinion {

/// A histogram's running sums, scaled so that the last is the full scale of `type`, and rounded.
Array normalised_cumulative(const Array& counts, DType type);

/// Looks each sample up in the normalised cumulative histogram. The images that `integer_levels`
/// does not take get `bins` bins, and are interpolated between the bins' centres.
Array equalize(const Array& image, std::int64_t bins);

}  // namespace pinion
