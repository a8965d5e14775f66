#include "plot/axes/dates.hpp"

#include <fmt/core.h>

#include <array>
#include <chrono>

namespace pinion::plot {
namespace {

constexpr double minute = 60;
constexpr double hour = 60 * minute;
constexpr double day = 24 * hour;
constexpr double usual_month = 30.436875 * day;

struct Moment {
    std::chrono::year_month_day date;
    std::chrono::hh_mm_ss<std::chrono::seconds> time;
    /// Empty, or a point and digits.
    std::string fraction;

    Moment(long double seconds, int decimals) {
        const auto parts = std::llround(std::pow(10.0, decimals));
        const long double whole = std::floor(seconds);
        const auto rest = std::llround((seconds - whole) * parts);
        const std::chrono::sys_seconds moment{
            std::chrono::seconds(std::llround(whole) + rest / parts)};
        const auto midnight = std::chrono::floor<std::chrono::days>(moment);
        date = midnight;
        time = std::chrono::hh_mm_ss(moment - midnight);
        if (decimals > 0) {
            fraction = fmt::format(".{:0{}}", rest % parts, decimals);
        }
    }

    int year() const { return static_cast<int>(date.year()); }
    int month() const { return static_cast<int>(static_cast<unsigned>(date.month())); }
    unsigned day_of_month() const { return static_cast<unsigned>(date.day()); }

    std::string month_name() const {
        constexpr std::array names{"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                   "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
        return names.at(static_cast<std::size_t>(month() - 1));
    }

    std::string day_name() const { return fmt::format("{} {}", day_of_month(), month_name()); }

    std::string clock(bool has_seconds) const {
        const std::string start =
            fmt::format("{:02}:{:02}", time.hours().count(), time.minutes().count());
        return has_seconds ? fmt::format("{}:{:02}{}", start, time.seconds().count(), fraction)
                           : start;
    }
};

/// Ticks `step` seconds apart.
std::vector<Tick> clock_ticks(const Span& span, long double step, int decimals) {
    // Weeks start on Monday, and 1970 started on a Thursday.
    const long double origin = step >= 7 * day ? 4 * day : 0;
    std::vector<Tick> ticks;
    for (auto steps = std::llround(std::ceil((span.least() - origin) / step));
         origin + steps * step <= span.greatest(); ++steps) {
        const long double level = origin + steps * step;
        const Moment moment(level, decimals);
        if (step >= day) {
            ticks.push_back({level, moment.day_name(), std::to_string(moment.year())});
        } else {
            ticks.push_back({level, moment.clock(step < minute),
                             fmt::format("{} {}", moment.day_name(), moment.year())});
        }
    }
    return ticks;
}

/// Ticks `step` months apart.
std::vector<Tick> month_ticks(const Span& span, int step) {
    const auto months_to = [](const Moment& moment) {
        return 12 * moment.year() + moment.month() - 1;
    };
    const int last = months_to(Moment(span.greatest(), 0));
    std::vector<Tick> ticks;
    for (int months = months_to(Moment(span.least(), 0)) / step * step; months <= last;
         months += step) {
        const std::chrono::sys_days start = std::chrono::year(months / 12) / (months % 12 + 1) / 1;
        const double level = static_cast<double>(start.time_since_epoch().count()) * day;
        const std::string year = std::to_string(months / 12);
        if (span.contains(level)) {
            ticks.push_back(step >= 12 ? Tick{level, year}
                                       : Tick{level, Moment(level, 0).month_name(), year});
        }
    }
    return ticks;
}

std::vector<Tick> ticks_apart(const Span& span, double least_step) {
    if (least_step <= 0.5) {
        const RoundStep step = RoundStep::at_least(least_step);
        return clock_ticks(span, step.size(), -step.exponent);
    }
    for (const double step :
         {1.0,     2.0,        5.0,        10.0,        15.0,        30.0,
          minute,  2 * minute, 5 * minute, 10 * minute, 15 * minute, 30 * minute,
          hour,    2 * hour,   3 * hour,   6 * hour,    12 * hour,   day,
          2 * day, 4 * day,    7 * day,    14 * day}) {
        if (step >= least_step) {
            return clock_ticks(span, step, 0);
        }
    }
    for (const int step : {1, 2, 3, 6, 12}) {
        if (step * usual_month >= least_step) {
            return month_ticks(span, step);
        }
    }
    const RoundStep years = RoundStep::at_least(least_step / (12 * usual_month));
    return month_ticks(span, 12 * static_cast<int>(std::lround(years.size())));
}

}  // namespace

bool is_date(double seconds) {
    return seconds >= -62'135'596'800.0 && seconds < 253'402'300'799.0;
}

Ticks date_ticks(const Span& span, double count) {
    constexpr double finest = 1e-9;
    const double least_step = (span.greatest() - span.least()) / count;
    Ticks ticks{ticks_apart(span, std::max(least_step, finest))};
    if (ticks.major.size() < 2 && least_step > finest) {
        return date_ticks(span, count * 1.25);
    }
    for (std::size_t i = ticks.major.size(); i-- > 1;) {
        if (ticks.major[i].context == ticks.major[i - 1].context) {
            ticks.major[i].context.clear();
        }
    }
    return ticks;
}

std::string spelled_date(double seconds, double precision) {
    const double decimals = std::fmin(std::fmax(std::ceil(-std::log10(precision)), 0), 6);
    const Moment moment(seconds, static_cast<int>(decimals));
    return fmt::format("{:04}-{:02}-{:02} {}", moment.year(), moment.month(), moment.day_of_month(),
                       moment.clock(true));
}

}  // namespace pinion::plot
