#pragma once

// Reading an image between its samples, at any positions.

#include <vector>

#include "image/geometry/interpolation.hpp"

namespace pinion {

/// A value weighs up to 4^axes samples.
inline constexpr std::size_t most_sampled_axes = 6;

/// From the indices of a result to those of an image, along its last few spatial axes. The axes
/// before those stay as they are.
struct AffineMap {
    /// The result's extents along those axes.
    Shape shape;
    /// A row for each axis of the image: a factor for each index, and then an offset.
    std::vector<double> rows;
};

Array sample_affine(const Array& image, const AffineMap& map, const Interpolation& how);

/// The first axis of `coordinates` has a position for each spatial axis of the image, and the
/// others are the result's. A position that is NaN or past `most_coordinate` gives the border's
/// value.
Array sample_at(const Array& image, const Array& coordinates, const Interpolation& how);

}  // namespace pinion
