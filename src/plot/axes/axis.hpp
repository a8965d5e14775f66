#pragma once

// From values to places along an axis. A *level* is a value on the axis's scale: its logarithm on
// a logarithmic axis, and otherwise the value itself.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>

#include "plot/canvas/geometry.hpp"

namespace pinion::plot {

/// Dates are seconds since 1970, in UTC.
enum class Scale : std::uint8_t { linear, log, date };

/// NaN for a value that has no place on the scale.
inline double level_of(double value, Scale scale) {
    const double level = scale == Scale::log ? std::log10(value) : value;
    return std::isfinite(level) ? level : nowhere;
}

inline double value_at(double level, Scale scale) {
    return scale == Scale::log ? std::pow(10.0, level) : level;
}

/// The levels at the left and the right of an axis, or at its bottom and top. They may fall.
struct Span {
    double from = 0;
    double to = 1;

    double least() const { return std::min(from, to); }
    double greatest() const { return std::max(from, to); }
    bool contains(double level) const { return level >= least() && level <= greatest(); }
    bool operator==(const Span&) const = default;
};

/// The levels that some data reach.
struct Extent {
    double least = unbounded;
    double greatest = -unbounded;
    /// A firm end, such as the foot of a bar, wants no room beyond it.
    bool is_least_firm = false;
    bool is_greatest_firm = false;
    /// Whether the data are counts or indices, between which ticks would mean nothing.
    bool is_whole = true;
    /// Whether they read best from the top down, as the rows of an image do.
    bool runs_down = false;

    static Extent firm(double least, double greatest) { return {least, greatest, true, true}; }

    bool is_empty() const { return least > greatest; }

    /// NaN is ignored.
    void add(double level);
    void add(const Extent& other);
};

/// The values at the ends of an axis. One that is absent follows the data.
struct Limits {
    std::optional<double> from;
    std::optional<double> to;

    /// Refuses limits that have no place on the scale, or that are equal.
    void check(Scale scale) const;

    bool operator==(const Limits&) const = default;
};

struct Axis {
    std::string label;
    Scale scale = Scale::linear;
    Limits limits;

    /// Leaves a fraction `padding` of the extent free at each end that follows it.
    Span span_for(const Extent& extent, double padding) const;
};

/// The nearest span that is finite, and wide enough for float64 to tell its parts apart.
Span drawable(Span span, Scale scale);

/// Lays a span over the places from `start` to `end`.
class Mapping {
public:
    Mapping() = default;
    Mapping(Scale scale, Span span, double start, double end)
        : scale_(scale),
          span_(span),
          start_(start),
          slope_((end - start) / (span.to / 2 - span.from / 2)) {}

    Scale scale() const { return scale_; }
    const Span& span() const { return span_; }
    double start() const { return start_; }
    /// Pixels for each half of a level. Halving keeps every difference finite.
    double slope() const { return slope_; }

    /// Finite, unless the level is NaN.
    double place(double level) const {
        return std::clamp(start_ + (level / 2 - span_.from / 2) * slope_, -1e18, 1e18);
    }

    /// The same for a round number that may lie between two float64.
    double place_exactly(long double level) const {
        return static_cast<double>(start_ + (level / 2 - span_.from / 2) * slope_);
    }

    double level(double place) const { return 2 * (span_.from / 2 + (place - start_) / slope_); }

    double place_of(double value) const { return place(level_of(value, scale_)); }
    double value(double place) const { return value_at(level(place), scale_); }

private:
    Scale scale_ = Scale::linear;
    Span span_;
    double start_ = 0;
    double slope_ = 1;
};

/// The area in which a panel's data are drawn.
struct Frame {
    Box area;
    Mapping x;
    Mapping y;

    /// A gap for values that have no place on the scales.
    Point place(Point values) const { return {x.place_of(values.x), y.place_of(values.y)}; }
    Point values(Point place) const { return {x.value(place.x), y.value(place.y)}; }
};

}  // namespace pinion::plot
