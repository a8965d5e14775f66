#include "signal/design/fir_design.hpp"

#include <cmath>
#include <numbers>

#include "base/error.hpp"

namespace pinion::signals {
namespace {

using std::numbers::pi;

// The response of an ideal low-pass filter, `time` samples from its centre.
double ideal_lowpass(double edge, double time) {
    return time == 0 || edge == 0 ? edge : std::sin(pi * edge * time) / (pi * time);
}

}  // namespace

Numbers windowed_filter(std::int64_t taps, const Numbers& edges, const Window& window,
                        bool passes_zero, bool is_scaled) {
    check_taps("numtaps", taps);
    Numbers bands = edges;
    if (passes_zero) {
        bands.insert(bands.begin(), 0);
    }
    if (bands.size() % 2 != 0) {
        if (taps % 2 == 0) {
            throw Error({"VALUE", "RANGE"},
                        "bad numtaps \"{}\": must be odd for a filter that passes half of fs",
                        taps);
        }
        bands.push_back(1);
    }
    const double centre = bands[0] == 0 ? 0 : bands[1] == 1 ? 1 : (bands[0] + bands[1]) / 2;
    Numbers filter = window_of(window, taps, Symmetry::symmetric);
    double gain = 0;
    for (std::size_t i = 0; 2 * i < filter.size(); ++i) {
        const double time = static_cast<double>(taps - 1) / 2 - static_cast<double>(i);
        double ideal = 0;
        for (std::size_t k = 0; k < bands.size(); k += 2) {
            ideal += ideal_lowpass(bands[k + 1], time) - ideal_lowpass(bands[k], time);
        }
        filter[filter.size() - 1 - i] = filter[i] *= ideal;
        gain += (time == 0 ? 1 : 2) * filter[i] * std::cos(pi * centre * time);
    }
    if (is_scaled && gain == 0) {
        throw Error({"VALUE", "RANGE"}, "a {} window of {} taps passes nothing", window.name, taps);
    }
    for (double& tap : filter) {
        tap /= is_scaled ? gain : 1;
    }
    return filter;
}

// Kaiser's empirical formulas, for the attenuation in decibels and for beta.
Window window_for_transition(std::int64_t taps, double width) {
    const double attenuation = 2.285 * (static_cast<double>(taps) - 1) * pi * width + 7.95;
    if (attenuation > 50) {
        return {"kaiser", 0.1102 * (attenuation - 8.7)};
    }
    const double excess = std::max(attenuation - 21, 0.0);
    return {"kaiser", 0.5842 * std::pow(excess, 0.4) + 0.07886 * excess};
}

}  // namespace pinion::signals
