#include "array/core/lines.hpp"

namespace pinion {

Lines Lines::along(const Shape& shape, std::size_t axis) {
    Lines lines{.length = shape[axis]};
    for (std::size_t other = 0; other < shape.size(); ++other) {
        if (other != axis) {
            (other < axis ? lines.outer : lines.inner) *= shape[other];
        }
    }
    return lines;
}

}  // namespace pinion
