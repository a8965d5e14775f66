#pragma once

#include <optional>

#include "array/core/array.hpp"

namespace pinion::routine {

/// Reads a few elements of a large array that is on a device. Once they have come at even steps, it
/// fetches those that will follow, ever more at a time.
class Window {
public:
    void read(const Array& array, std::int64_t position, std::byte* element);

private:
    void fetch(const Array& array);

    std::int64_t last_ = 0;
    std::int64_t step_ = 0;
    /// The steps of that size in a row.
    std::int64_t even_steps_ = 0;
    /// The elements from `next_` on are those that more such steps will reach.
    std::optional<Array> ahead_;
    std::int64_t next_ = 0;
};

}  // namespace pinion::routine
