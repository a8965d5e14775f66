#pragma once

// The colours through which a colour map shows numbers.

#include <string_view>
#include <vector>

#include "array/core/array.hpp"

namespace pinion::display {

/// Red, green, blue and alpha.
using Colour = std::array<std::uint8_t, 4>;

struct Palette {
    /// From the lowest value to the highest; at least one.
    std::vector<Colour> colours;
    /// 3, or 4 if alpha counts.
    std::int64_t channels = 3;
};

std::vector<std::string_view> palette_names();

/// One of those, with 256 colours.
Palette named_palette(std::string_view name);

/// From rows of 3 or 4 integers between 0 and 255.
Palette palette_of(const Array& table);

/// From one such row. Three integers give an opaque colour.
Colour colour_of(const Array& row);

}  // namespace pinion::display
