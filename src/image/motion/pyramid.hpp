#pragma once

#include <vector>

#include "array/core/array.hpp"

namespace pinion {

/// Two images at one level of detail, slightly blurred. They are NaN near their edges and gaps,
/// where the blur lacks samples.
struct PyramidLevel {
    Array image;
    Array reference;
    /// The pixels of the originals from one of its own to the next, along each axis.
    std::vector<double> steps;
};

/// From a few dozen pixels across, which are on the host, to as much detail as is worth matching.
/// The images are float32 and of one rank, and have this spacing.
std::vector<PyramidLevel> matching_pyramid(Array image, Array reference,
                                           const std::vector<double>& spacing);

}  // namespace pinion
