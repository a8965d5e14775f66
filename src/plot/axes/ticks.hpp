#pragma once

// Round numbers along an axis, and their labels.

#include "plot/axes/axis.hpp"

namespace pinion::plot {

struct Tick {
    long double level = 0;
    std::string label;
    /// A second line, such as the day under a time.
    std::string context;
};

struct Ticks {
    /// In rising order.
    std::vector<Tick> major;
    std::vector<double> minor;
    /// Where labels would have too many digits, what was done to shorten them, such as "− 1000000".
    std::string shift;
};

/// 1, 2 or 5 times a power of ten.
struct RoundStep {
    std::int64_t factor = 1;
    int exponent = 0;

    static RoundStep at_least(long double size);

    long double size() const { return factor * std::pow(10.0L, exponent); }
};

/// At most about `count` steps over the span; but two ticks or more, if it has them.
Ticks ticks_for(Scale scale, const Span& span, double count, bool is_whole);

/// A value for a readout, with the digits that tell it from one `precision` away.
std::string spelled(double value, Scale scale, double precision);

}  // namespace pinion::plot
