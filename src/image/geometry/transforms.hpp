#pragma once

// Cutting, turning and warping images. Maps go from the result's indices to the image's.

#include <optional>
#include <vector>

#include "image/geometry/interpolation.hpp"

namespace pinion {

/// A view of the box of `shape` from `start`, which must lie within the image.
Array crop(const Array& image, const Dims& start, const Dims& shape);

/// Index x of the result comes from matrix * x + offset. The matrix is square, a vector for its
/// diagonal, or has the offset as a further column, with or without the row 0 ... 0 1 below.
Array affine(const Array& image, const Array& matrix, const std::vector<double>& offset,
             const std::optional<Dims>& shape, const Interpolation& how);

/// Anticlockwise about the centre, in the plane of two spatial axes: by default, the last two. With
/// `expand` the result grows to hold all of the image.
Array rotate(const Array& image, double degrees, bool expand, const std::optional<Axes>& axes,
             const Interpolation& how);

/// As `sample_at`. For an image of one axis, `coordinates` may be a plain vector.
Array warp(const Array& image, const Array& coordinates, const Interpolation& how);

}  // namespace pinion
