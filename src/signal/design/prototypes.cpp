#include "signal/design/prototypes.hpp"

#include <algorithm>
#include <numbers>

#include "base/bounds.hpp"
#include "signal/samples.hpp"

namespace pinion::signals {
namespace {

using std::numbers::pi;

constexpr std::int64_t most_order = 64;

// Butterworth's poles on the unit circle, stretched to an ellipse.
std::vector<Root> poles_on_ellipse(std::int64_t order, double width, double height) {
    check_between<std::int64_t>("order", order, 1, most_order);
    std::vector<Root> poles;
    for (std::int64_t step = 1 - order % 2; step < order; step += 2) {
        const double angle = pi * static_cast<double>(step) / static_cast<double>(2 * order);
        poles.emplace_back(-width * std::cos(angle), height * std::sin(angle));
    }
    return poles;
}

// The roots of the reverse Bessel polynomial, which its coefficients determine very poorly. By its
// differential equation, the sum of 1 / (s - r) over the other roots r is 1 + n / s at each root s.
// Newton's steps on that, one root at a time, converge slowly but to full precision.
std::vector<Root> bessel_roots(std::int64_t order) {
    constexpr int most_sweeps = 2000;
    constexpr double longest_step = 0.25;
    const auto n = static_cast<double>(order);
    std::vector<Root> roots = poles_on_ellipse(order, 0.7 * n, 0.9 * n);
    double change = 1;
    for (int sweep = 0; sweep < most_sweeps && change > 2e-16; ++sweep) {
        change = 0;
        for (Root& root : roots) {
            Root excess = -1.0 - n / root;
            Root slope = n / (root * root);
            const auto add = [&](Root other) {
                const Root pull = 1.0 / (root - other);
                excess += pull;
                slope -= pull * pull;
            };
            for (const Root& other : roots) {
                if (&other != &root) {
                    add(other);
                }
                if (other.imag() != 0) {
                    add(std::conj(other));
                }
            }
            const Root step = root.imag() == 0 ? (excess / slope).real() : excess / slope;
            root -= step * std::min(1.0, longest_step / std::abs(step));
            change = std::max(change, std::abs(step / root));
        }
    }
    return roots;
}

double half_power_frequency(const std::vector<Root>& poles) {
    double low = 0;
    double high = most_order;
    for (int halving = 0; halving < 64; ++halving) {
        const Root s(0, (low + high) / 2);
        double loss = 1;
        for (const Root pole : poles) {
            loss *= std::norm(1.0 - s / pole);
            loss *= pole.imag() != 0 ? std::norm(1.0 - s / std::conj(pole)) : 1;
        }
        (loss < 2 ? low : high) = s.imag();
    }
    return low;
}

double mean_radius(const std::vector<Root>& poles, std::int64_t order) {
    double product = 1;
    for (const Root pole : poles) {
        product *= pole.imag() != 0 ? std::norm(pole) : std::abs(pole);
    }
    return std::pow(product, 1 / static_cast<double>(order));
}

}  // namespace

Prototype butterworth(std::int64_t order) {
    return {poles_on_ellipse(order, 1, 1)};
}

Prototype chebyshev(std::int64_t order, double ripple_in_decibels) {
    const double loss =
        std::expm1(std::numbers::ln10 * check_positive("rp", ripple_in_decibels) / 10);
    const double spread = std::asinh(1 / std::sqrt(loss)) / static_cast<double>(order);
    // An even order starts at the bottom of a ripple.
    return {poles_on_ellipse(order, std::sinh(spread), std::cosh(spread)),
            order % 2 == 0 ? 1 / std::sqrt(1 + loss) : 1};
}

Prototype bessel(std::int64_t order, BesselNorm norm) {
    std::vector<Root> poles = bessel_roots(order);
    const double edge = norm == BesselNorm::phase   ? mean_radius(poles, order)
                        : norm == BesselNorm::delay ? 1
                                                    : half_power_frequency(poles);
    for (Root& pole : poles) {
        pole /= edge;
    }
    return {poles};
}

}  // namespace pinion::signals
