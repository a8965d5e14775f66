// Filters whose weights come from a formula: blurs, and the derivatives that go with them.

#include <cmath>
#include <numeric>
#include <utility>

#include "array/operations/elementwise.hpp"
#include "array/shape/create.hpp"
#include "base/bounds.hpp"
#include "base/error.hpp"
#include "image/image.hpp"
#include "image/linear/pass.hpp"
#include "image/samples.hpp"

namespace pinion {
namespace {

constexpr double radius_in_sigmas = 4;
constexpr std::int64_t most_order = 8;

// A derivative's weights are the bell times a Hermite polynomial. Once the bell is sampled and cut
// short, that polynomial is no longer orthogonal to those of lower degrees, and a constant would
// have a curvature. This is the monic one that is, by Stieltjes' recurrence.
struct BellPolynomial {
    BellPolynomial(const Taps& places, const Taps& bell, std::int64_t degree)
        : values(bell.size(), 1) {
        Taps lower(bell.size(), 0);
        double lower_norm = 1;
        for (std::int64_t n = 0; n < degree; ++n) {
            const double ratio = norm / lower_norm;
            lower_norm = std::exchange(norm, 0);
            for (std::size_t i = 0; i < bell.size(); ++i) {
                lower[i] = std::exchange(values[i], places[i] * values[i] - ratio * lower[i]);
                norm += bell[i] * values[i] * values[i];
            }
        }
    }

    Taps values;
    /// The sum of the bell times the values' squares. The bell's own sum is 1.
    double norm = 1;
};

Taps gaussian_taps(double sigma, std::int64_t order, double spacing) {
    if (!(sigma >= 0)) {
        throw Error({"VALUE", "RANGE"}, "bad sigma \"{}\": must be 0 or more", sigma);
    }
    check_between("order", order, 0, most_order);
    const double pixels = sigma / spacing;
    const double radius = std::floor(radius_in_sigmas * pixels + 0.5);
    if (2 * radius + 1 > most_window_extent) {
        throw Error({"LIMIT", "SIZE"}, "a sigma of {} pixels needs a window over the limit of {}",
                    pixels, most_window_extent);
    }
    if (2 * radius < static_cast<double>(order)) {
        throw Error({"VALUE", "RANGE"},
                    "bad sigma \"{}\": a derivative of order {} needs {}/8 of a pixel or more",
                    sigma, order, order % 2 == 0 ? order - 1 : order);
    }
    if (radius == 0) {
        return {1};
    }
    Taps places;
    Taps taps;
    for (std::int64_t tap = 0; tap <= static_cast<std::int64_t>(2 * radius); ++tap) {
        places.push_back((static_cast<double>(tap) - radius) / pixels);
        taps.push_back(std::exp(-0.5 * places.back() * places.back()));
    }
    const double total = std::accumulate(taps.begin(), taps.end(), 0.0);
    for (double& weight : taps) {
        weight /= total;
    }

    // The gain is the result where the true derivative is 1. A narrow bell has too few samples for
    // it to be near 1. Where it is, the weights keep the scale that they have in other libraries.
    constexpr double most_gain_error = 0.02;
    const BellPolynomial polynomial(places, taps, order);
    const double gain = polynomial.norm / std::tgamma(static_cast<double>(order + 1));
    const double scale = (std::abs(gain - 1) > most_gain_error ? gain : 1) *
                         std::pow(sigma, static_cast<double>(order));
    for (std::size_t tap = 0; tap < taps.size(); ++tap) {
        taps[tap] *= polynomial.values[tap] / scale;
    }
    return taps;
}

Array smoothed_difference(const Array& image, std::int64_t axis, const Taps& smoothing,
                          Boundary boundary, DType type) {
    check_image(image);
    std::vector<Taps> taps(spatial_rank(image), smoothing);
    taps[resolve_axis(axis, taps.size())] = {-1, 0, 1};
    return correlate_separable(image, taps, boundary, type);
}

// The sum over the spatial axes of `term(axis, real)`, rounded once.
template <class Term>
Array sum_over_axes(const Array& image, DType type, const Term& term) {
    const DType real = computing_type(image, type);
    Array sum = term(0, real);
    for (std::size_t axis = 1; axis < spatial_rank(image); ++axis) {
        sum = sum + term(axis, real);
    }
    return round_to(sum, type);
}

}  // namespace

Array binomial(const Array& image, Boundary boundary, DType type) {
    const std::vector<Taps> taps(spatial_rank(image), {0.25, 0.5, 0.25});
    return correlate_separable(image, taps, boundary, type);
}

Array gaussian(const Array& image, const std::vector<double>& sigma, Boundary boundary, DType type,
               const Dims& order, const std::vector<double>& spacing) {
    check_image(image);
    const std::vector<double> sigmas = per_axis(sigma, image, "sigma");
    const Dims orders = per_axis(order, image, "order");
    const std::vector<double> steps = pixel_spacing(spacing, image);
    std::vector<Taps> taps;
    for (std::size_t axis = 0; axis < sigmas.size(); ++axis) {
        taps.push_back(gaussian_taps(sigmas[axis], orders[axis], steps[axis]));
    }
    return correlate_separable(image, taps, boundary, type);
}

Array sobel(const Array& image, std::int64_t axis, Boundary boundary, DType type) {
    return smoothed_difference(image, axis, {1, 2, 1}, boundary, type);
}

Array prewitt(const Array& image, std::int64_t axis, Boundary boundary, DType type) {
    return smoothed_difference(image, axis, {1, 1, 1}, boundary, type);
}

Array laplace(const Array& image, Boundary boundary, DType type) {
    check_image(image);
    const std::size_t rank = spatial_rank(image);
    // Past three axes, a single window would be nearly all zeros.
    if (rank > 3) {
        return sum_over_axes(image, type, [&](std::size_t axis, DType real) {
            std::vector<Taps> taps(rank, Taps{1});
            taps[axis] = {1, -2, 1};
            return correlate_separable(image, taps, boundary, real);
        });
    }
    const Shape shape = Shape::filled(rank, 3);
    Taps cells(static_cast<std::size_t>(shape.product()));
    const std::size_t centre = cells.size() / 2;
    cells[centre] = -2 * static_cast<double>(rank);
    for (std::size_t stride = 1; stride < cells.size(); stride *= 3) {
        cells[centre - stride] = cells[centre + stride] = 1;
    }
    return correlate(image, from_memory(cells.data(), DType::float64, shape), boundary, type);
}

Array gaussian_laplace(const Array& image, const std::vector<double>& sigma, Boundary boundary,
                       DType type, const std::vector<double>& spacing) {
    check_image(image);
    return sum_over_axes(image, type, [&](std::size_t axis, DType real) {
        Dims order = Dims::filled(spatial_rank(image), 0);
        order[axis] = 2;
        return gaussian(image, sigma, boundary, real, order, spacing);
    });
}

}  // namespace pinion
