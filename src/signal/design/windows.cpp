#include "signal/design/windows.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>

#include "base/bounds.hpp"

namespace pinion::signals {
namespace {

using std::numbers::pi;

/// A window's height at a distance from its centre, which is 1 at its ends.
using Profile = std::function<double(double)>;

Profile cosine_sum(const Numbers& amplitudes) {
    return [amplitudes](double distance) {
        double sum = 0;
        for (std::size_t k = amplitudes.size(); k-- > 0;) {
            sum += amplitudes[k] * std::cos(pi * static_cast<double>(k) * distance);
        }
        return sum;
    };
}

// The modified Bessel function I0. The standard library's takes ten times as long.
double bessel_i0(double x) {
    double sum = 1;
    double term = 1;
    for (int k = 1; term > sum * 1e-17; ++k) {
        term *= x * x / (4.0 * k * k);
        sum += term;
    }
    return sum;
}

Profile kaiser_profile(double beta) {
    // Beyond this, I0 overflows.
    check_between("beta", beta, 0, 700);
    return [beta, top = bessel_i0(beta)](double distance) {
        return bessel_i0(beta * std::sqrt(1 - distance * distance)) / top;
    };
}

Profile tukey_profile(double alpha) {
    check_between("alpha", alpha, 0, 1);
    return [alpha](double distance) {
        return distance <= 1 - alpha ? 1 : 0.5 - 0.5 * std::cos(pi * (1 - distance) / alpha);
    };
}

Profile gaussian_profile(double deviation) {
    return
        [deviation](double distance) { return std::exp(-0.5 * std::pow(distance / deviation, 2)); };
}

Profile plain_profile(const std::string& name) {
    const std::pair<std::string_view, Profile> profiles[] = {
        {"boxcar", cosine_sum({1})},
        {"bartlett", [](double distance) { return 1 - distance; }},
        {"hann", cosine_sum({0.5, 0.5})},
        {"hamming", cosine_sum({0.54, 0.46})},
        {"blackman", cosine_sum({0.42, 0.5, 0.08})},
        {"blackmanharris", cosine_sum({0.35875, 0.48829, 0.14128, 0.01168})},
        {"nuttall", cosine_sum({0.3635819, 0.4891775, 0.1365995, 0.0106411})},
        {"flattop", cosine_sum({0.21557895, 0.41663158, 0.277263158, 0.083578947, 0.006947368})},
    };
    std::vector<std::string_view> choices;
    for (const auto& [choice, profile] : profiles) {
        if (choice == name) {
            return profile;
        }
        choices.push_back(choice);
    }
    choices.insert(choices.end(), {"tukey", "kaiser", "gaussian"});
    throw Error({"VALUE", "CHOICE"}, "bad window {}: must be {}", quote(name),
                list_choices(choices));
}

Profile profile_of(const Window& window, double half_width) {
    const auto parameter = [&](std::string_view meaning) {
        if (!window.parameter) {
            throw Error({"USAGE"}, "a {0} window needs its {1}, as in \"{0} 8\"", window.name,
                        meaning);
        }
        return *window.parameter;
    };
    if (window.name == "tukey") {
        return tukey_profile(window.parameter.value_or(0.5));
    }
    if (window.name == "kaiser") {
        return kaiser_profile(parameter("beta"));
    }
    if (window.name == "gaussian") {
        return gaussian_profile(check_positive("std", parameter("standard deviation")) /
                                half_width);
    }
    Profile profile = plain_profile(window.name);
    if (window.parameter) {
        throw Error({"USAGE"}, "a {} window takes no parameter", window.name);
    }
    return profile;
}

}  // namespace

Numbers window_of(const Window& window, std::int64_t length, Symmetry symmetry) {
    const auto count = static_cast<std::size_t>(length == 0 ? 0 : check_taps("window", length));
    const std::size_t whole = count + (symmetry == Symmetry::periodic ? 1 : 0);
    const double half_width = (static_cast<double>(whole) - 1) / 2;
    const Profile profile = profile_of(window, half_width);
    Numbers heights(whole, 1);
    for (std::size_t i = 0; count > 1 && 2 * i < whole; ++i) {
        heights[i] = heights[whole - 1 - i] = profile(1 - static_cast<double>(i) / half_width);
    }
    heights.resize(count);
    return heights;
}

}  // namespace pinion::signals
