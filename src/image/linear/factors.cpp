#include "image/linear/factors.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "array/core/lines.hpp"

namespace pinion {
namespace {

// Euclid's method is exact for reals too.
double common_divisor(const Taps& taps) {
    double divisor = 0;
    for (double rest : taps) {
        while (rest != 0) {
            divisor = std::exchange(rest, std::fmod(divisor, rest));
        }
    }
    return std::abs(divisor);
}

// Scales taps to whole numbers where that is possible, and then by a power of 2 so that their sums
// cannot overflow.
void normalise(Taps& taps, double largest) {
    const double common = common_divisor(taps);
    const double divisor = largest < common * 0x1p40 ? common : largest;
    double total = 0;
    for (double& tap : taps) {
        tap /= divisor;
        total += std::abs(tap);
    }
    const int exponent = static_cast<int>(std::ceil(std::log2(total)));
    for (double& tap : taps) {
        tap = std::ldexp(tap, -exponent);
    }
}

}  // namespace

std::optional<std::vector<Taps>> separable_factors(const Stencil& stencil, DType real) {
    const Taps& weights = stencil.weights;
    const auto is_finite = [](double weight) { return std::isfinite(weight); };
    const auto pivot = std::ranges::max_element(weights, {}, [](double w) { return std::abs(w); });
    if (!std::ranges::all_of(weights, is_finite) || *pivot == 0) {
        return std::nullopt;
    }

    // Each factor is the line through the largest weight. The last one carries the scale.
    std::vector<Taps> factors;
    double scale = 1;
    bool is_last = false;
    for (std::size_t axis = 0; axis < stencil.shape.size(); ++axis) {
        const Lines lines = Lines::along(stencil.shape, axis);
        const std::int64_t position = (pivot - weights.begin()) / lines.inner % lines.length;
        Taps& taps = factors.emplace_back();
        for (std::int64_t i = 0; i < lines.length; ++i) {
            taps.push_back(pivot[(i - position) * lines.inner]);
        }
        if (lines.inner == 1 && !std::exchange(is_last, true)) {
            std::ranges::transform(taps, taps.begin(), [&](double tap) { return tap / scale; });
        } else {
            normalise(taps, std::abs(*pivot));
            taps = lines.length == 1 ? Taps{1} : taps;
            scale *= taps[static_cast<std::size_t>(position)];
        }
    }

    const bool is_whole = std::ranges::all_of(weights, [](double w) { return w == std::trunc(w); });
    const double tolerance = is_whole ? 0 : real == DType::float32 ? 0x1p-21 : 0x1p-48;
    for (std::size_t cell = 0; cell < weights.size(); ++cell) {
        double product = 1;
        std::size_t rest = cell;
        for (std::size_t axis = factors.size(); axis-- > 0; rest /= factors[axis].size()) {
            product *= factors[axis][rest % factors[axis].size()];
        }
        if (!(std::abs(product - weights[cell]) <= tolerance * std::abs(weights[cell]))) {
            return std::nullopt;
        }
    }
    return factors;
}

}  // namespace pinion
