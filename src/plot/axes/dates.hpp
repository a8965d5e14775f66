#pragma once

// Ticks that follow the calendar and the clock, for seconds since 1970 in UTC.

#include "plot/axes/ticks.hpp"

namespace pinion::plot {

/// Whether it lies in the years 1 to 9999.
bool is_date(double seconds);

Ticks date_ticks(const Span& span, double count);

/// As in "2024-03-01 12:30:00", with a fraction if `precision` is under a second.
std::string spelled_date(double seconds, double precision);

}  // namespace pinion::plot
