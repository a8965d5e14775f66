#pragma once

#include "array/core/dims.hpp"

namespace pinion {

/// A dense array as seen from one axis: outer x inner lines of `length` elements, `inner` apart.
struct Lines {
    std::int64_t outer = 1;
    std::int64_t length = 1;
    std::int64_t inner = 1;

    static Lines along(const Shape& shape, std::size_t axis);

    std::int64_t size() const { return outer * length * inner; }
};

}  // namespace pinion
