#include "signal/filter/resample.hpp"

#include <numeric>

#include "array/operations/elementwise.hpp"
#include "array/shape/create.hpp"
#include "array/shape/views.hpp"
#include "base/bounds.hpp"
#include "signal/design/fir_design.hpp"
#include "signal/filter/polyphase.hpp"

namespace pinion::signals {
namespace {

constexpr std::int64_t most_factor = std::int64_t{1} << 21;

// A designed filter reaches this many samples of the lower rate to each side.
constexpr std::int64_t filter_reach = 10;

void check_factors(std::int64_t up, std::int64_t down, std::int64_t length) {
    if (std::max(up, down) > most_factor) {
        throw Error({"LIMIT", "SIZE"}, "can't resample by {}/{}: each may be at most {}", up, down,
                    most_factor);
    }
    checked_size({length, up});
}

Array checked_taps(const Array& taps) {
    check_taps("filter", taps.size());
    return as_vector(taps, "a filter");
}

// With a gain of `up`, which makes up for the zeros between the samples.
Array interpolating_taps(const std::variant<Window, Array>& filter, std::int64_t up,
                         std::int64_t down) {
    if (const auto* taps = std::get_if<Array>(&filter)) {
        return widened(checked_taps(*taps)) * up;
    }
    const std::int64_t factor = std::max(up, down);
    Numbers taps = windowed_filter(2 * filter_reach * factor + 1, {1 / static_cast<double>(factor)},
                                   std::get<Window>(filter), true, true);
    for (double& tap : taps) {
        tap *= static_cast<double>(up);
    }
    return vector_of(taps);
}

Array continued_by_line(const Array& samples, std::size_t axis, std::int64_t margin) {
    const std::int64_t last = samples.extent(axis) - 1;
    const Array level = with_margins(samples, axis, margin, margin, Border::nearest);
    const Array rise = narrow(samples, axis, last, 1) - narrow(samples, axis, 0, 1);
    const Array places = positions(level.extent(axis)) - margin;
    const Array beyond = spread_along(places - minimum(maximum(places, 0), last), axis, level);
    return where(beyond == 0, level, level + beyond * (rise / static_cast<double>(last)));
}

}  // namespace

Array resample(const Array& samples, std::int64_t up, std::int64_t down, std::int64_t axis,
               const std::variant<Window, Array>& filter, const Surroundings& surroundings) {
    const std::size_t along = resolve_axis(axis, samples.rank());
    const std::int64_t common =
        std::gcd(check_at_least("up", up, 1), check_at_least("down", down, 1));
    up /= common;
    down /= common;
    const std::int64_t length = samples.extent(along);
    check_factors(up, down, length);
    Array signal = inexact(samples);
    if (up == down) {
        return signal;
    }
    const Array taps = interpolating_taps(filter, up, down);
    Rates rates{up, down, (taps.size() - 1) / 2, divide_up(length * up, down)};
    using Kind = Surroundings::Kind;
    if (signal.size() > 0 && surroundings.kind == Kind::mean) {
        const Array level = trend_of(signal, along, TrendKind::constant).level;
        return polyphase_filter(signal - level, taps, along, rates) + level;
    }
    if (signal.size() > 0 && (surroundings.border != Border::constant || surroundings.value != 0)) {
        const std::int64_t margin = divide_up(taps.size(), 2 * up);
        rates.first += margin * up;
        signal = surroundings.kind == Kind::line && length > 1
                     ? continued_by_line(signal, along, margin)
                     : with_margins(signal, along, margin, margin, surroundings.border,
                                    surroundings.value);
    }
    return polyphase_filter(signal, taps, along, rates);
}

Array up_filter_down(const Array& taps, const Array& samples, std::int64_t up, std::int64_t down,
                     std::int64_t axis) {
    const std::size_t along = resolve_axis(axis, samples.rank());
    check_length("upfirdn", samples, along, 1);
    check_factors(check_at_least("up", up, 1), check_at_least("down", down, 1),
                  samples.extent(along));
    const std::int64_t whole = (samples.extent(along) - 1) * up + taps.size();
    return polyphase_filter(inexact(samples), checked_taps(taps), along,
                            {up, down, 0, divide_up(whole, down)});
}

}  // namespace pinion::signals
