#pragma once

// Measures of each pixel's neighbourhood, which are built on the linear filters. Real results have
// the image's working type.

#include <optional>

#include "image/linear/filters.hpp"

namespace pinion {

/// Each sample is the sum of those up to it along every spatial axis. Integers add in 64 bits.
Array integral_image(const Array& image);

/// The correlation coefficient of `pattern` with the part of the image under it, over all channels
/// together. It is 0 where either is flat.
Array match_template(const Array& image, const Array& pattern, Coverage coverage,
                     Boundary boundary);

enum class LocalMean : std::uint8_t { box, gaussian };

/// The mean of a window of `size`, less `offset`.
Array threshold_local(const Array& image, const Dims& size, double offset, LocalMean method,
                      Boundary boundary);

/// Sauvola's threshold m (1 + k (s / r - 1)), from the mean m and deviation s of a box. `r` is by
/// default half the range of an integer type, and 1 for reals.
Array threshold_sauvola(const Array& image, const Dims& size, double k, std::optional<double> r,
                        Boundary boundary);

/// det - k trace^2 of a 2-D image's structure tensor: the blurred products of Sobel derivatives.
Array harris(const Array& image, const std::vector<double>& sigma, double k, Boundary boundary);

}  // namespace pinion
