#pragma once

// The columns of `measure` that cost further passes, and so are given only on request.

#include <span>
#include <string>

#include "image/label/measure.hpp"

namespace pinion {

/// As `measure`, followed by the columns that are named. "all" stands for those that the labels and
/// the image allow. docs/image-objects.md lists them.
std::vector<Column> measure_with(std::span<const std::string> extras, const Array& labels,
                                 const std::optional<Array>& image,
                                 const std::optional<std::vector<double>>& spacing);

}  // namespace pinion
