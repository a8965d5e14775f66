#pragma once

// The walk over a window of any rank, shape and border, which every general filter shares.

#include <vector>

#include "image/border.hpp"

namespace pinion {

/// The cells of a window that count. Its centre is at floor(extent / 2) along each axis.
class Window {
public:
    /// The non-zero cells of `weights`, in row-major order. With fewer axes than the image has
    /// spatial ones, it lies along the last of them; but a vector, whose axis is in doubt, is
    /// refused.
    static Window of(const Array& weights, const Array& image);

    /// Every cell of a box, with a weight of 1.
    static Window box(const Dims& size);

    /// With each cell on the other side of the centre.
    Window reflected() const;

    std::size_t rank() const { return rank_; }
    std::size_t size() const { return weights_.size(); }
    std::int64_t step(std::size_t cell, std::size_t axis) const {
        return steps_[cell * rank_ + axis];
    }
    const std::vector<double>& weights() const { return weights_; }

private:
    /// `weights` holds every cell in row-major order, or is null for ones.
    Window(const Shape& shape, const double* weights);

    std::size_t rank_;
    std::vector<std::int32_t> steps_;
    std::vector<double> weights_;
};

/// Finds the cells of a window around each sample of a row-major image, within its own channel.
class WindowWalk {
public:
    WindowWalk(const Array& image, const Window& window, Border border);

    /// Sets `found` to the index of each cell around the sample at `index`, or to `outside`.
    void neighbours(std::int64_t index, std::vector<std::int64_t>& found) const;

    /// border.cl and window.cl, for a kernel that takes `table()` as `global const Walk*`.
    Defines defines() const;
    const Array& table() const { return table_; }

private:
    std::size_t rank_;
    Array table_;
};

}  // namespace pinion
