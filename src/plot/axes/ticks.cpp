#include "plot/axes/ticks.hpp"

#include <fmt/core.h>

#include <array>

#include "plot/axes/dates.hpp"

namespace pinion::plot {
namespace {

constexpr std::string_view minus = "\u2212";

/// Keeps a tick that only rounding has put beyond an end.
constexpr long double slack = 1e-9L;

int digit_count(std::int64_t number) {
    return static_cast<int>(std::to_string(std::abs(number)).size());
}

/// `units` times ten to the power of `exponent`, with exactly its digits.
std::string decimal(std::int64_t units, int exponent) {
    std::string digits = std::to_string(std::abs(units));
    if (exponent < 0) {
        const auto decimals = static_cast<std::size_t>(-exponent);
        digits = fmt::format("{:0>{}}", digits, decimals + 1);
        digits.insert(digits.size() - decimals, ".");
    } else if (units != 0) {
        digits.append(static_cast<std::size_t>(exponent), '0');
    }
    return fmt::format("{}{}", units < 0 ? minus : "", digits);
}

std::string power_of_ten(int exponent) {
    constexpr std::array raised{"\u2070", "\u00B9", "\u00B2", "\u00B3", "\u2074",
                                "\u2075", "\u2076", "\u2077", "\u2078", "\u2079"};
    std::string text = exponent < 0 ? "10\u207B" : "10";
    for (const char digit : std::to_string(std::abs(exponent))) {
        text += raised.at(static_cast<std::size_t>(digit - '0'));
    }
    return text;
}

/// The same number as `decimal` gives, as a multiple of ten to the power of `power`.
std::string scientific(std::int64_t units, int exponent, int power) {
    if (power == 0) {
        return decimal(units, exponent);
    }
    return units == 0 ? "0" : decimal(units, exponent - power) + "\u00D7" + power_of_ten(power);
}

/// The power of ten, a multiple of 3, in which to write numbers of up to `most` units.
int common_power(std::int64_t most, int exponent) {
    const int order = digit_count(most) - 1 + exponent;
    const bool is_plain = order >= -3 && (order < 6 || exponent <= 3);
    return is_plain ? 0 : 3 * static_cast<int>(std::floor(order / 3.0));
}

std::string shift_text(std::int64_t units, int exponent) {
    for (; units % 10 == 0; units /= 10) {
        ++exponent;
    }
    const int order = digit_count(units) - 1 + exponent;
    const int power = order >= -4 && order < 12 ? 0 : order;
    return fmt::format("{} {}", units > 0 ? minus : "+",
                       scientific(std::abs(units), exponent, power));
}

/// The ends and the ticks' levels are in units of ten to the power of `decade`. On some machines a
/// `long double` is only a float64, so nothing here may leave that range.
Ticks even_ticks(long double least, long double greatest, int decade, double count, bool is_whole) {
    const long double rough = std::min((greatest / 2 - least / 2) / count * 2, 1e308L);
    const RoundStep step = RoundStep::at_least(is_whole ? std::max(rough, 1.0L) : rough);
    const auto first = std::llround(std::ceil(least / step.size() - slack)) * step.factor;
    const auto last = std::llround(std::floor(greatest / step.size() + slack)) * step.factor;
    if (last <= first) {
        return even_ticks(least, greatest, decade, count * 1.25, is_whole && rough > 1);
    }
    const int exponent = step.exponent + decade;
    Ticks ticks;
    std::int64_t offset = 0;
    if (digit_count(std::max<std::int64_t>(-first, last)) > (is_whole ? 9 : 7)) {
        const auto unit = std::llround(std::pow(10.0, digit_count(last - first) + 1));
        offset = (first + (first > 0 ? unit : -unit) / 2) / unit * unit;
        ticks.shift = shift_text(offset, exponent);
    }
    const int power = common_power(std::max<std::int64_t>(offset - first, last - offset), exponent);
    for (std::int64_t units = first; units <= last; units += step.factor) {
        ticks.major.push_back(
            {units * std::pow(10.0L, step.exponent), scientific(units - offset, exponent, power)});
    }
    return ticks;
}

Ticks log_ticks(const Span& span, double count) {
    const double decades = span.greatest() - span.least();
    if (decades < 1) {
        const auto decade = static_cast<int>(span.least());
        Ticks ticks = even_ticks(std::pow(10.0L, span.least() - decade),
                                 std::pow(10.0L, span.greatest() - decade), decade,
                                 count * (1 - decades / 3), false);
        for (Tick& tick : ticks.major) {
            tick.level = decade + std::log10(tick.level);
        }
        return ticks;
    }
    const double rough = decades / std::max(1.3 * count, 2.0);
    const auto stride =
        static_cast<int>(rough <= 3 ? std::ceil(rough) : RoundStep::at_least(rough).size());
    const bool labels_between = decades < 2 || (decades < 2.5 && count >= 3 * decades);
    const bool is_plain = span.least() > -4 && span.greatest() < 5;
    Ticks ticks;
    for (int power = static_cast<int>(std::floor(span.least())); power <= span.greatest() + slack;
         ++power) {
        for (int factor = 1; factor <= (stride == 1 ? 9 : 1); ++factor) {
            const double level = power + std::log10(factor);
            if (level < span.least() - slack || level > span.greatest() + slack) {
                continue;
            }
            if (factor == 1 && power % stride == 0) {
                ticks.major.push_back({level, is_plain ? decimal(1, power) : power_of_ten(power)});
            } else if (labels_between && (factor == 2 || factor == 5)) {
                ticks.major.push_back({level, scientific(factor, power, is_plain ? 0 : power)});
            } else if (stride <= 10) {
                ticks.minor.push_back(level);
            }
        }
    }
    return ticks;
}

}  // namespace

RoundStep RoundStep::at_least(long double size) {
    const auto exponent = static_cast<int>(std::floor(std::log10(size)));
    for (const std::int64_t factor : {1, 2, 5}) {
        if (const RoundStep step{factor, exponent}; step.size() >= size * (1 - slack)) {
            return step;
        }
    }
    return {1, exponent + 1};
}

Ticks ticks_for(Scale scale, const Span& span, double count, bool is_whole) {
    const double steps = std::clamp(count, 1.0, 50.0);
    if (scale == Scale::log) {
        return log_ticks(span, steps);
    }
    if (scale == Scale::date && is_date(span.from) && is_date(span.to)) {
        return date_ticks(span, steps);
    }
    return even_ticks(span.least(), span.greatest(), 0, steps, is_whole);
}

std::string spelled(double value, Scale scale, double precision) {
    if (scale == Scale::date && is_date(value)) {
        return spelled_date(value, precision);
    }
    if (value == std::trunc(value) && std::abs(value) < 1e15) {
        return fmt::format("{:.0f}", value);
    }
    if (!std::isfinite(value)) {
        return std::isnan(value) ? "NaN" : value > 0 ? "Inf" : "-Inf";
    }
    const double digits = std::ceil(std::log10(std::abs(value) / precision)) + 1;
    return fmt::format("{:.{}g}", value, static_cast<int>(std::fmin(std::fmax(digits, 3), 17)));
}

}  // namespace pinion::plot
