#pragma once

#include <optional>
#include <vector>

#include "image/border.hpp"

namespace pinion {

/// A mean weighted by Gaussians of a neighbour's distance and of its difference in value, which is
/// Euclidean over the channels. By default the window reaches 3 sigma.
Array bilateral(const Array& image, const std::vector<double>& sigma, double sigma_value,
                const std::optional<Dims>& size, Boundary boundary, DType type);

}  // namespace pinion
