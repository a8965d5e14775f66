#pragma once

#include <optional>

#include "array/core/array.hpp"

namespace pinion {

/// For each pixel, the marker whose flood reaches it first; 0 outside `mask` and where none does.
/// A flood's cost is the highest sample on its path, then the number of steps since it rose to
/// that.
Array watershed(const Array& image, const Array& markers, const std::optional<Array>& mask,
                std::int64_t connectivity);

}  // namespace pinion
