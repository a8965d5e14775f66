#pragma once

// The type of a result's samples.

#include <optional>

#include "array/array.hpp"

namespace pinion {

/// The type that the caller asked for, or else the image's own. Complex types are refused.
DType result_type_for(const Array& image, std::optional<DType> type);

/// As `saturate`, but `bool` too is rounded to, so that 0.25 is false.
Array round_to(const Array& values, DType type);

}  // namespace pinion
