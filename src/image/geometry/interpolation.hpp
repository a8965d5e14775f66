#pragma once

// What resizing and warping share: B-splines of order 0, 1 and 3.

#include <functional>

#include "image/border.hpp"

namespace pinion {

/// Axes and coordinates stay below this, so that 32 bits hold twice as much.
inline constexpr std::int64_t most_coordinate = std::int64_t{1} << 29;

struct Interpolation {
    /// 0 for the nearest sample, 1 for linear, 3 for a cubic spline through the samples.
    std::int64_t order = 1;
    Boundary boundary;
    /// Of the result.
    DType type;

    /// Samples along each axis that go into a value.
    std::int64_t taps() const { return order + 1; }
};

/// Spatial extents, followed by the image's channels if it has any.
Shape with_channel_axis(Shape extents, const Array& image);

/// Checks the order, and that an image which is to give a result of `shape` has samples to give.
void check_sampling(const Array& image, const Shape& shape, const Interpolation& how);

/// What `sample` gives. A cubic spline carries a NaN or an infinity dozens of pixels each way, so
/// wherever its value is not finite, the linear one stands in.
Array keeping_gaps_local(const Array& image, const Interpolation& how,
                         const std::function<Array(const Interpolation&)>& sample);

/// The taps for a position `fraction` past the sample `whole`. sampler.cl has the twin.
template <class Real>
struct SplineTaps {
    SplineTaps(std::int64_t order, std::int64_t whole, Real fraction) : first(whole) {
        const Real rest = 1 - fraction;
        if (order == 0) {
            first += fraction >= Real(0.5) ? 1 : 0;
            weights = {1};
        } else if (order == 1) {
            weights = {rest, fraction};
        } else {
            const auto outer = [](Real t) { return t * t * t * (1 / Real(6)); };
            const auto inner = [](Real t) { return t * t * (t * Real(0.5) - 1) + 2 / Real(3); };
            --first;
            weights = {outer(rest), inner(fraction), inner(rest), outer(fraction)};
        }
    }

    std::int64_t first;
    std::array<Real, 4> weights{};
};

/// What the taps weigh: the samples themselves, or the coefficients of the cubic spline.
struct Coefficients {
    Array values;
    /// The cells that were added before and after the image, along the axes concerned.
    std::int64_t margin = 0;
};

/// For interpolating along `axes`, which are spatial.
Coefficients spline_coefficients(const Array& image, const Axes& axes, const Interpolation& how);

}  // namespace pinion
