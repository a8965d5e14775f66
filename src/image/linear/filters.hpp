#pragma once

// Linear filters, for each channel. They add up in the working type of the image or of the result's
// `type`, whichever is wider, and then round once and saturate. A weight of zero leaves its pixel
// out. A window's centre is at floor(extent / 2).

#include <optional>
#include <vector>

#include "image/border.hpp"

namespace pinion {

/// The positions of a window that give a pixel of the result.
enum class Coverage : std::uint8_t {
    /// Those with the centre in the image.
    same,
    /// Those with the whole window in it.
    valid,
};

enum class Summation : std::uint8_t { automatic, direct, fft };

/// Checks weights from a user, and gives them an axis for each spatial one. A vector lies along
/// `axis`, which it needs unless the image has but one. Other weights lie along the last axes.
Array weights_along(const Array& weights, const Array& image, std::optional<std::int64_t> axis);

/// The usual type of a correlation: that of a mean if the weights keep every sum between 0 and the
/// samples, and otherwise the working type, so that nothing is clipped.
DType correlation_type(const Array& image, const Array& weights);

/// The sum of weights[k] * image[p + k - centre].
Array correlate(const Array& image, const Array& weights, Boundary boundary, DType type,
                Coverage coverage = Coverage::same, Summation summation = Summation::automatic);

/// The sum of weights[k] * image[p - k + centre].
Array convolve(const Array& image, const Array& weights, Boundary boundary, DType type,
               Coverage coverage = Coverage::same, Summation summation = Summation::automatic);

/// The weights along one axis. The single weight 1 leaves the axis alone.
using Taps = std::vector<double>;

/// Correlates with the outer product of `taps`, which has an entry for each spatial axis, and
/// divides by `divisor` before rounding.
Array correlate_separable(const Array& image, const std::vector<Taps>& taps, Boundary boundary,
                          DType type, double divisor = 1);

/// The mean of a box. Sizes, like the parameters below, are one for all axes or one for each.
Array box_filter(const Array& image, const Dims& size, Boundary boundary, DType type);

/// (1 2 1) / 4 along each axis.
Array binomial(const Array& image, Boundary boundary, DType type);

/// A Gaussian blur of radius floor(4 sigma + 1/2) pixels, or its derivative of `order`. Both
/// `sigma` and the derivative are in the units of `spacing`. A polynomial of a lower degree than
/// `order` gives 0.
Array gaussian(const Array& image, const std::vector<double>& sigma, Boundary boundary, DType type,
               const Dims& order = {0}, const std::vector<double>& spacing = {1});

/// (-1 0 1) along a spatial axis, which may be negative, and (1 2 1) or (1 1 1) along the others.
Array sobel(const Array& image, std::int64_t axis, Boundary boundary, DType type);
Array prewitt(const Array& image, std::int64_t axis, Boundary boundary, DType type);

/// The sum of (1 -2 1) along each axis.
Array laplace(const Array& image, Boundary boundary, DType type);

/// The sum of a Gaussian's second derivatives along each axis.
Array gaussian_laplace(const Array& image, const std::vector<double>& sigma, Boundary boundary,
                       DType type, const std::vector<double>& spacing = {1});

}  // namespace pinion
