#pragma once

// Binning: one sample for each block of an image. A block that the edge cuts short is reduced over
// the samples that it has.

#include <optional>

#include "array/core/array.hpp"

namespace pinion {

enum class BlockMethod : std::uint8_t { mean, sum, maximum, minimum };

/// By default, sums of integers are 64-bit, and means have the image's `averaged_type`.
Array block_reduce(const Array& image, const Dims& size, BlockMethod method,
                   std::optional<DType> type);

/// With blocks of `count` slices along one spatial axis.
Array merge_slices(const Array& image, std::int64_t count, BlockMethod method, std::int64_t axis,
                   std::optional<DType> type);

}  // namespace pinion
