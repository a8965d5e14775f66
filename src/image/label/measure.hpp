#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "array/core/array.hpp"

namespace pinion {

struct Column {
    std::string_view name;
    Array values;
};

/// A table with a row for each label above 0 that occurs, in rising order: the objects' shapes,
/// and their samples in `image`, which has the labels' shape with or without channels after it.
/// docs/image-objects.md lists the columns. Results repeat exactly on one device. With a
/// `spacing`, sizes and centroids are in its units.
std::vector<Column> measure(const Array& labels, const std::optional<Array>& image,
                            const std::optional<std::vector<double>>& spacing);

}  // namespace pinion
