#pragma once

// Sharpening and deconvolution.

#include "image/linear/filters.hpp"

namespace pinion {

/// The image plus `amount` times its difference from a Gaussian blur.
Array unsharp(const Array& image, const std::vector<double>& sigma, double amount,
              Boundary boundary, DType type);

/// The estimate, after `repeat` steps, of what gives the image when convolved with `psf`.
Array richardson_lucy(const Array& image, const Array& psf, std::int64_t repeat, Boundary boundary,
                      DType type);

}  // namespace pinion
