#pragma once

#include <numeric>

#include "array/core/placement.hpp"
#include "array/shape/rearrange.hpp"
#include "array/shape/views.hpp"

namespace pinion {

/// An image in a frame of zeros, laid out as one vector, so that a pixel's neighbour is a fixed
/// number of places away. The views of it pass over every pixel, and over some of the frame.
class Framed {
public:
    // The frame is wider behind, so that the views reach the cells past the last pixels too.
    explicit Framed(const Array& image)
        : framed_(pad(image, Dims::filled(image.rank(), 1), Dims::filled(image.rank(), 2),
                      Border::constant, 0)),
          strides_(Layout::row_major(framed_.shape()).strides) {
        evaluate(framed_);
        framed_ = flat(framed_);
    }

    const Strides& strides() const { return strides_; }

    /// The number of places in one step along every axis, which is the most for `ahead`.
    std::int64_t diagonal() const {
        return std::accumulate(strides_.begin(), strides_.end(), std::int64_t{0});
    }

    /// With 0, the pixels themselves, from the image's first.
    Array ahead(std::int64_t places) const {
        return narrow(framed_, 0, diagonal() + places, framed_.size() - 2 * diagonal());
    }

private:
    Array framed_;
    Strides strides_;
};

}  // namespace pinion
