#include "plot/axes/axis.hpp"

#include "base/error.hpp"

namespace pinion::plot {
namespace {

/// How far an axis reaches to each side of data that have one level.
double room_around(double level, Scale scale, bool is_whole) {
    if (scale == Scale::date) {
        return 12 * 3600;
    }
    if (scale == Scale::log || level == 0) {
        return 1;
    }
    return std::max(std::abs(level) / 10, is_whole ? 1.0 : 0.0);
}

Span padded(const Extent& extent, Scale scale, double padding) {
    if (extent.is_empty()) {
        return {0, scale == Scale::date ? 24 * 3600.0 : 1.0};
    }
    if (extent.least == extent.greatest) {
        const double room = room_around(extent.least, scale, extent.is_whole);
        return {extent.least - (extent.is_least_firm ? 0 : room), extent.greatest + room};
    }
    const double room = (extent.greatest / 2 - extent.least / 2) * (2 * padding);
    return {extent.least - (extent.is_least_firm ? 0 : room),
            extent.greatest + (extent.is_greatest_firm ? 0 : room)};
}

}  // namespace

void Extent::add(double level) {
    if (level < least) {
        least = level;
        is_least_firm = false;
    }
    if (level > greatest) {
        greatest = level;
        is_greatest_firm = false;
    }
}

void Extent::add(const Extent& other) {
    if (other.is_empty()) {
        return;
    }
    add(other.least);
    add(other.greatest);
    is_least_firm = is_least_firm || (other.is_least_firm && other.least == least);
    is_greatest_firm = is_greatest_firm || (other.is_greatest_firm && other.greatest == greatest);
    is_whole = is_whole && other.is_whole;
    runs_down = runs_down || other.runs_down;
}

void Limits::check(Scale scale) const {
    for (const std::optional<double>& end : {from, to}) {
        if (end && std::isnan(level_of(*end, scale))) {
            throw Error({"VALUE", "RANGE"}, "bad end of a range \"{}\": must be finite{}", *end,
                        scale == Scale::log ? ", and above 0 on a log scale" : "");
        }
    }
    if (from && from == to) {
        throw Error({"VALUE", "RANGE"}, "bad range from {0} to {0}: its ends must differ", *from);
    }
}

Span Axis::span_for(const Extent& extent, double padding) const {
    Span span = padded(extent, scale, padding);
    span.from = limits.from ? level_of(*limits.from, scale) : span.from;
    span.to = limits.to ? level_of(*limits.to, scale) : span.to;
    if (limits.from && limits.to) {
        return drawable(span, scale);
    }
    // All the data may lie beyond the one limit.
    if (span.from >= span.to && limits.from) {
        span.to = span.from + room_around(span.from, scale, false);
    } else if (span.from >= span.to && limits.to) {
        span.from = span.to - room_around(span.to, scale, false);
    }
    return drawable(extent.runs_down ? Span{span.to, span.from} : span, scale);
}

Span drawable(Span span, Scale scale) {
    const bool is_log = scale == Scale::log;
    const double top = is_log ? 308.25 : std::numeric_limits<double>::max();
    const double bottom = is_log ? -323.5 : -top;
    double least = std::clamp(span.least(), bottom, top);
    double greatest = std::clamp(span.greatest(), bottom, top);
    const double finest = std::max({-least * 2e-15, greatest * 2e-15, is_log ? 1e-14 : 1e-300});
    if (greatest - least < finest) {
        const double middle = std::clamp(least / 2 + greatest / 2, bottom + finest, top - finest);
        least = middle - finest / 2;
        greatest = middle + finest / 2;
    }
    return span.from <= span.to ? Span{least, greatest} : Span{greatest, least};
}

}  // namespace pinion::plot
