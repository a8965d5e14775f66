#include "io/scan/numbers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/from_text.hpp"

namespace pinion {

Numbers finite_numbers(std::string_view text, char separator) {
    Numbers numbers;
    while (!text.empty()) {
        const std::string_view item = text.substr(0, text.find(separator));
        const std::optional<double> number = finite_number(item);
        if (!number) {
            return {};
        }
        numbers.push_back(*number);
        text.remove_prefix(std::min(item.size() + 1, text.size()));
    }
    return numbers;
}

std::optional<double> finite_number(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" +"), text.size()));
    text = text.substr(0, text.find_last_not_of(" \r") + 1);
    double value = 0;
    const auto [stop, status] = from_text(text, value);
    const bool is_number = status == std::errc() && stop == text.end() && std::isfinite(value);
    return is_number ? std::optional(value) : std::nullopt;
}

double plainest_near(double value, double tolerance) {
    for (int digits = 1; digits < std::numeric_limits<double>::digits10; ++digits) {
        const std::optional<double> plain = finite_number(fmt::format("{:.{}g}", value, digits));
        if (plain && std::abs(*plain - value) <= tolerance * std::abs(value)) {
            return *plain == 0 ? 0 : *plain;
        }
    }
    return value;
}

std::optional<double> even_step(const Numbers& places, double tolerance) {
    const double step = (places.back() - places[0]) / static_cast<double>(places.size() - 1);
    for (std::size_t i = 1; i < places.size(); ++i) {
        const double offset = places[i] - places[0] - step * static_cast<double>(i);
        if (!(std::abs(offset) <= std::min(tolerance, std::abs(step) / 5))) {
            return std::nullopt;
        }
    }
    return plainest_near(step, 1e-9);
}

std::optional<double> agreed_interval(std::optional<double> stated,
                                      std::optional<double> measured) {
    if (!measured || *measured <= 0) {
        return std::nullopt;
    }
    return stated && std::abs(*stated / *measured - 1) < 0.01 ? stated : measured;
}

}  // namespace pinion
