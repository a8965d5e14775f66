#pragma once

// An array as an image. Every axis is spatial, except a last one that is marked as channels.

#include <string_view>
#include <vector>

#include "array/core/array.hpp"

namespace pinion {

/// The most cells along one axis of a window, and in a window that is listed cell by cell.
inline constexpr std::int64_t most_window_extent = std::int64_t{1} << 20;
inline constexpr std::int64_t most_window_cells = std::int64_t{1} << 24;

Shape spatial_shape(const Array& image);

/// Refuses complex samples, and a single pixel's channels, which have no spatial axis.
void check_image(const Array& image);

/// The sample of white: the greatest value of an integer type, and 1 for `bool` and reals.
Scalar full_scale(DType type);

/// The real type in which filters compute: float32 where that holds every sample exactly.
constexpr DType working_type(DType type) {
    return type == DType::boolean ? DType::float32 : inexact_type(type);
}

/// A new array with the image's shape and channel mark, whose elements the caller must set.
Array new_image_like(const Array& image, DType type);

/// Zeros of any shape, with the image's channel mark.
Array black_image_like(const Array& image, DType type, const Shape& shape);

/// One value for each spatial axis, from one for all or one for each. `what` names them in errors.
Dims per_axis(const Dims& values, const Array& image, std::string_view what);
std::vector<double> per_axis(const std::vector<double>& values, const Array& image,
                             std::string_view what);

/// The extents of a box window, each from 1 to `most_window_extent`.
Dims window_size(const Dims& size, const Array& image);

/// The distance between pixels along each axis, which is finite and above 0.
std::vector<double> pixel_spacing(const std::vector<double>& spacing, const Array& image);

/// Checks the number of axes along which a neighbour may differ: from 1 to the spatial rank.
void check_connectivity(std::int64_t connectivity, const Array& image);

}  // namespace pinion
