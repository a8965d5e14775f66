#include "image/geometry/interpolation.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "array/operations/elementwise.hpp"
#include "base/error.hpp"
#include "image/image.hpp"
#include "image/linear/filters.hpp"
#include "image/samples.hpp"

namespace pinion {
namespace {

// The inverse of the cubic B-spline's (1 4 1) / 6. Its weights fall by 3.7 at each step, so a short
// filter is exact to rounding, and unlike the usual recursion it runs in parallel.
Taps inverse_spline(std::int64_t radius) {
    constexpr double pole = std::numbers::sqrt3 - 2;
    Taps taps;
    for (std::int64_t step = -radius; step <= radius; ++step) {
        taps.push_back(std::numbers::sqrt3 * std::pow(pole, std::abs(step)));
    }
    return taps;
}

}  // namespace

Shape with_channel_axis(Shape extents, const Array& image) {
    if (image.has_channels()) {
        extents.push_back(channel_count(image));
    }
    return extents;
}

void check_sampling(const Array& image, const Shape& shape, const Interpolation& how) {
    if (how.order != 0 && how.order != 1 && how.order != 3) {
        throw Error({"VALUE", "CHOICE"}, "bad order \"{}\": must be 0, 1, or 3", how.order);
    }
    if (checked_size(shape) > 0 && image.size() == 0) {
        throw Error({"VALUE", "EMPTY"}, "an empty image has no samples to interpolate");
    }
    for (const Shape& extents : {image.shape(), shape}) {
        if (*std::max_element(extents.begin(), extents.end()) > most_coordinate) {
            throw Error({"LIMIT", "SIZE"}, "shape {} is over the limit of {} along an axis",
                        describe(extents), most_coordinate);
        }
    }
}

Array keeping_gaps_local(const Array& image, const Interpolation& how,
                         const std::function<Array(const Interpolation&)>& sample) {
    if (how.order != 3 || (is_exact(image.type()) && std::isfinite(how.boundary.value))) {
        return sample(how);
    }
    const DType real = computing_type(image, how.type);
    const Array cubic = sample({3, how.boundary, real});
    const Array linear = sample({1, how.boundary, real});
    return round_to(where(apply(op::is_finite, cubic), cubic, linear), how.type);
}

Coefficients spline_coefficients(const Array& image, const Axes& axes, const Interpolation& how) {
    if (how.order < 3) {
        return {image};
    }
    const DType real = computing_type(image, how.type);
    const std::int64_t radius = real == DType::float32 ? 12 : 27;
    const auto [border, value] = how.boundary;
    // Coefficients repeat where samples do, but beyond a flat border they take a while to level
    // out.
    const bool is_flat = border == Border::constant || border == Border::nearest;
    std::vector<Taps> taps(spatial_rank(image), Taps{1});
    Dims margins = Dims::filled(image.rank(), 0);
    for (const std::int64_t axis : axes) {
        taps[static_cast<std::size_t>(axis)] = inverse_spline(radius);
        margins[static_cast<std::size_t>(axis)] = radius;
    }
    const Array samples = border == Border::constant ? cast(image, real) : image;
    const Array padded = is_flat ? pad(samples, margins, margins, border, value) : image;
    return {correlate_separable(padded, taps, how.boundary, real), is_flat ? radius : 0};
}

}  // namespace pinion
