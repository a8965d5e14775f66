#pragma once

#include "image/border.hpp"

namespace pinion {

/// Both have the image's shape and working type.
struct LocalMoments {
    Array mean;
    /// The standard deviation, over the number of cells. It is exactly 0 where the box is flat.
    Array deviation;
};

/// Of the box of `size` around each sample. No offset or scale of the samples costs any digits.
LocalMoments local_moments(const Array& image, const Dims& size, Boundary boundary);

/// float64, unless that would take the image away from its device.
DType widest_real(const Array& image);

}  // namespace pinion
