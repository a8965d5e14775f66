#include "signal/design/iir_design.hpp"

#include <algorithm>
#include <numbers>

#include "base/error.hpp"

namespace pinion::signals {
namespace {

using std::numbers::pi;

// Rounded coefficients that miss the gain by this share are no longer the filter that was asked
// for.
constexpr double most_gain_error = 0.01;

/// Each complex root stands for its conjugate too.
struct Roots {
    std::vector<Root> zeros;
    std::vector<Root> poles;
    Root reference;
};

Root bilinear(Root s) {
    return (1.0 + s) / (1.0 - s);
}

bool is_real(Root root) {
    return root.imag() == 0;
}

// Adds the roots of s^2 - 2 half s + centre^2.
void add_band_poles(std::vector<Root>& poles, Root half, double centre) {
    const Root spread = std::sqrt(half * half - centre * centre);
    // The larger comes without cancellation, and their product gives the other.
    const Root larger =
        std::norm(half + spread) >= std::norm(half - spread) ? half + spread : half - spread;
    poles.push_back(bilinear(larger));
    if (!is_real(half) || is_real(larger)) {
        poles.push_back(bilinear(centre * centre / larger));
    }
}

Roots digital_roots(const Prototype& prototype, Band band, const Numbers& edges) {
    const double low = std::tan(pi * edges.front() / 2);
    const double high = std::tan(pi * edges.back() / 2);
    const double centre = std::sqrt(low * high);
    const Root middle = bilinear({0, centre});
    Roots roots{.reference = band == Band::bandpass ? middle : band == Band::highpass ? -1.0 : 1.0};
    for (const Root pole : prototype.poles) {
        const std::size_t count = is_real(pole) ? 1 : 2;
        switch (band) {
            case Band::lowpass:
                roots.poles.push_back(bilinear(low * pole));
                roots.zeros.insert(roots.zeros.end(), count, -1);
                break;
            case Band::highpass:
                roots.poles.push_back(bilinear(low / pole));
                roots.zeros.insert(roots.zeros.end(), count, 1);
                break;
            case Band::bandpass:
                add_band_poles(roots.poles, (high - low) / 2 * pole, centre);
                roots.zeros.insert(roots.zeros.begin(), count, -1);
                roots.zeros.insert(roots.zeros.end(), count, 1);
                break;
            case Band::bandstop:
                add_band_poles(roots.poles, (high - low) / 2 / pole, centre);
                roots.zeros.insert(roots.zeros.end(), count, middle);
                break;
        }
    }
    return roots;
}

// Takes the root with the least `cost`, and with it its conjugate or else the next real one.
template <class Cost>
std::pair<Root, Root> take_pair(std::vector<Root>& roots, const Cost& cost) {
    const auto take = [&](bool only_real) {
        const auto best = std::ranges::min_element(roots, {}, [&](Root root) {
            return std::pair(only_real && !is_real(root), cost(root));
        });
        const Root root = *best;
        roots.erase(best);
        return root;
    };
    const Root first = take(false);
    return {first, is_real(first) && !roots.empty() ? take(true) : std::conj(first)};
}

// Adding 0 turns -0 into 0.
Numbers quadratic_with(std::pair<Root, Root> roots) {
    return {1, 0 - (roots.first + roots.second).real(), 0 + (roots.first * roots.second).real()};
}

double size_at(const Numbers& polynomial, Root point) {
    Root sum = 0;
    for (const double coefficient : polynomial) {
        sum = sum * point + coefficient;
    }
    return std::abs(sum);
}

bool keeps_gain(const Design& design, std::span<const Ratio> ratios) {
    double gain = 1;
    for (const Ratio& ratio : ratios) {
        gain *= size_at(ratio.numerator, design.reference) /
                size_at(ratio.denominator, design.reference);
    }
    return std::abs(gain / design.gain - 1) <= most_gain_error;
}

bool is_stable(const Ratio& section) {
    const Numbers& a = section.denominator;
    return a[2] < 1 && std::abs(a[1]) < 1 + a[2];
}

Design checked(Design design) {
    if (!std::ranges::all_of(design.sections, is_stable) || !keeps_gain(design, design.sections)) {
        throw Error({"VALUE", "RANGE"},
                    "float64 can't hold a filter so sharp, or so near to 0 or half of fs: lower "
                    "its order, or resample first");
    }
    return design;
}

Numbers product_of(const Numbers& a, const Numbers& b) {
    Numbers product(a.size() + b.size() - 1);
    for (std::size_t i = 0; i < a.size(); ++i) {
        for (std::size_t j = 0; j < b.size(); ++j) {
            product[i + j] += a[i] * b[j];
        }
    }
    return product;
}

}  // namespace

Design digital_filter(const Prototype& prototype, Band band, const Numbers& edges) {
    check_edges(band, edges);
    Roots roots = digital_roots(prototype, band, edges);
    if (std::ranges::count_if(roots.poles, is_real) % 2 != 0) {
        roots.poles.emplace_back(0);
        roots.zeros.emplace_back(0);
    }
    Design design{{}, roots.reference, prototype.gain};
    const auto reach = [&](std::pair<Root, Root> pair) {
        return std::abs((roots.reference - pair.first) * (roots.reference - pair.second));
    };
    double scale = prototype.gain;
    while (!roots.poles.empty() && !roots.zeros.empty()) {
        const auto poles = take_pair(roots.poles, [](Root pole) { return -std::abs(pole); });
        const Root upper(poles.first.real(), std::abs(poles.first.imag()));
        const auto zeros =
            take_pair(roots.zeros, [&](Root zero) { return std::abs(zero - upper); });
        design.sections.insert(design.sections.begin(),
                               {quadratic_with(zeros), quadratic_with(poles)});
        scale *= reach(poles) / reach(zeros);
    }
    for (double& coefficient : design.sections[0].numerator) {
        coefficient *= scale;
    }
    return checked(design);
}

Design notch_filter(double frequency, double quality) {
    const double gain = 1 / (1 + std::tan(pi * frequency / check_positive("Q", quality) / 2));
    if (quality <= frequency) {
        throw Error({"VALUE", "RANGE"}, "bad Q \"{}\": the notch would be wider than half of fs",
                    quality);
    }
    const double middle = -2 * gain * std::cos(pi * frequency);
    return checked({{{{gain, middle, gain}, {1, middle, 2 * gain - 1}}}, 1, 1});
}

Ratio single_ratio(const Design& design) {
    Ratio ratio{{1}, {1}};
    for (const Ratio& section : design.sections) {
        ratio = {product_of(ratio.numerator, section.numerator),
                 product_of(ratio.denominator, section.denominator)};
    }
    if (ratio.numerator.back() == 0 && ratio.denominator.back() == 0) {
        ratio.numerator.pop_back();
        ratio.denominator.pop_back();
    }
    if (!keeps_gain(design, std::span(&ratio, 1))) {
        throw Error({"VALUE", "RANGE"},
                    "rounding spoils this filter as one numerator and denominator: use its "
                    "sections, with sosfilt");
    }
    return ratio;
}

}  // namespace pinion::signals
