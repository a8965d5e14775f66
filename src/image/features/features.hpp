#pragma once

#include <optional>
#include <vector>

#include "image/border.hpp"

namespace pinion {

/// The mask of the edges of a 2-D image. The thresholds are on the Sobel magnitude of the smoothed
/// samples. `high` is twice `low` unless both are given; without either, it is 0.2 of full scale.
Array canny(const Array& image, const std::vector<double>& sigma, std::optional<double> low,
            std::optional<double> high, Boundary boundary);

/// The int64 coordinates, a row each and highest first, of the pixels that are greatest within
/// `distance` along every axis. They must be above `threshold`, `relative` times the greatest
/// sample and the least sample, and `margin` or more from the edge: by default, 1. A plateau gives
/// its middle pixel, if all its pixels pass.
Array peaks(const Array& image, const Dims& distance, std::optional<double> threshold,
            std::optional<double> relative, const std::optional<Dims>& margin,
            std::optional<std::int64_t> count);

/// Those coordinates as float64, each moved to the top of a curve through three samples.
Array refine_peaks(const Array& image, const Array& coordinates);

}  // namespace pinion
