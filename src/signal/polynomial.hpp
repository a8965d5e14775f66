#pragma once

// Least-squares polynomials, in float64.

#include <optional>

#include "array/core/array.hpp"

namespace pinion::signals {

struct Polynomial {
    /// The highest power comes first. Any further axes are channels.
    Array coefficients;
    /// If set, the powers are those of x - origin.
    std::optional<Scalar> origin;
};

struct PolynomialFit {
    Polynomial polynomial;
    /// Two axes for the coefficients, and then the channels.
    std::optional<Array> covariance;
};

enum class Covariance : std::uint8_t {
    none,
    /// The errors are estimated from the residuals.
    scaled,
    /// The weights are the reciprocals of the errors.
    unscaled,
};

/// Fits each channel of `y` along `axis`. The weights multiply the residuals. The result has an
/// origin only if plain powers of x would cancel, and so lose the fitted values.
PolynomialFit fit_polynomial(const Array& x, const Array& y, std::int64_t degree,
                             const std::optional<Array>& weights, Covariance covariance,
                             std::int64_t axis);

/// A vector `x` runs down the result's first axis; any other broadcasts with the channels.
Array evaluate_polynomial(const Polynomial& polynomial, const Array& x);

}  // namespace pinion::signals
