#pragma once

#include "array/core/array.hpp"

namespace pinion {

/// Which of the pixels that have a different neighbour belong to an outline.
enum class OutlineMode : std::uint8_t {
    thick,
    /// Those of objects.
    inner,
    /// Those of the background, and those of objects that touch another object in any direction.
    outer,
};

/// The `bool` mask of the outlines between labels, of which 0 is the background.
Array outlines(const Array& labels, std::int64_t connectivity, OutlineMode mode);

}  // namespace pinion
