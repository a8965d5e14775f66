#include <numbers>

#include "array/operations/elementwise.hpp"
#include "array/shape/views.hpp"
#include "base/error.hpp"
#include "lang/functions/real_number.hpp"
#include "lang/functions/signal/arguments.hpp"
#include "signal/calculus.hpp"
#include "signal/find_peaks.hpp"
#include "signal/polynomial.hpp"

namespace pinion {

template <>
signals::Polynomial from_value(const Value& value) {
    const List items = value.find_array() == nullptr ? value.items() : List();
    if (items.empty() || !is_name(items[0])) {
        return {value.array()};
    }
    if (items.size() != 4 || items[0].text() != "origin" || items[2].text() != "coefficients") {
        throw Error({"VALUE", "LIST"},
                    "expected coefficients, or a dict of origin and coefficients");
    }
    return {items[3].array(), real_number(items[1])};
}

template <>
signals::Covariance from_value(const Value& value) {
    using signals::Covariance;
    if (is_name(value) && value.text() == "unscaled") {
        return Covariance::unscaled;
    }
    return from_value<bool>(value) ? Covariance::scaled : Covariance::none;
}

namespace signals {
namespace {

// One array is the least, and two are the least and the greatest.
std::optional<Limits> limits_from(const Value& value, std::string_view name, const Array& x) {
    if (value.is_absent()) {
        return std::nullopt;
    }
    const Array* const array = value.find_array();
    const bool may_be_pair = array == nullptr || array->shape() == Shape{2};
    const List items = may_be_pair ? value.items() : List();
    if (array != nullptr && items.size() == 2 && x.rank() > 1 && x.shape().back() == 2) {
        throw Error({"VALUE", "SHAPE"},
                    "{} could be a range, or a limit for each of two channels: write "
                    "list(least, greatest), or list(limits, Inf)",
                    name);
    }
    const Limits limits =
        items.size() == 2 ? Limits{items[0].array(), items[1].array()} : Limits{value.array()};
    for (const Array& limit : {limits.least, limits.greatest.value_or(0)}) {
        if (is_complex(limit.type()) ||
            (limit.size() != 1 && !can_stretch(limit.shape(), x.shape()))) {
            throw Error({"VALUE", "SHAPE"}, "{} must be real and stretch to shape {}, but is {} {}",
                        name, describe(x.shape()), describe(limit.shape()), name_of(limit.type()));
        }
    }
    return limits;
}

List peaks_and_properties(const Array& x, const Value& height, const Value& threshold,
                          std::optional<double> distance, const Value& prominence,
                          const Value& width, std::optional<double> window, double relative_height,
                          const Value& plateau_size, std::int64_t axis) {
    const Peaks peaks = find_peaks(
        x, axis,
        {limits_from(plateau_size, "plateau_size", x), limits_from(height, "height", x),
         limits_from(threshold, "threshold", x), distance, limits_from(prominence, "prominence", x),
         limits_from(width, "width", x), window, relative_height});
    List properties;
    for (const auto& [name, values] : peaks.properties) {
        properties.insert(properties.end(), {name, values});
    }
    return {peaks.places, properties};
}

Value gradients(const Array& f, const Array& spacing, const Axes& axes, std::int64_t edge_order) {
    resolve_axes(axes, f.rank());
    List slopes;
    for (const std::int64_t axis : axes) {
        slopes.push_back(gradient(f, spacing, axis, edge_order));
    }
    return slopes.size() == 1 ? slopes[0] : slopes;
}

Value area(const Array& y, const std::optional<Array>& x, double step, std::int64_t axis) {
    return plain(trapezoid(y, x, step, axis));
}

Array unwrapped(const Array& phases, std::optional<double> least_jump, std::int64_t axis,
                std::optional<double> period) {
    return unwrap(phases, least_jump.value_or(0), axis, period.value_or(2 * std::numbers::pi));
}

Array detrended(const Array& x, std::int64_t axis, TrendKind kind, const Array& breaks) {
    const bool has_breaks = kind == TrendKind::linear && breaks.size() > 0;
    return detrend(x, axis, kind, has_breaks ? numbers_of(breaks, "bp") : Numbers());
}

Value polyfit(const Array& x, const Array& y, std::int64_t degree,
              const std::optional<Array>& weights, Covariance covariance, std::int64_t axis) {
    const PolynomialFit fit = fit_polynomial(x, y, degree, weights, covariance, axis);
    const auto& [coefficients, origin] = fit.polynomial;
    const Value polynomial =
        origin ? Value(List{"origin", *origin, "coefficients", coefficients}) : coefficients;
    return fit.covariance ? List{polynomial, *fit.covariance} : polynomial;
}

Value polyval(const Polynomial& polynomial, const Array& x) {
    return plain(evaluate_polynomial(polynomial, x));
}

constexpr std::array measuring_rows{
    function<peaks_and_properties>(
        "find_peaks",
        "x, height=, threshold=, distance=, prominence=, width=, wlen=, rel_height=0.5, "
        "plateau_size=, axis=0",
        "The positions of the peaks that meet the conditions, and a dict of what those measured."),
    function<gradients>(
        "gradient", "f, spacing=1, *, axis=0, edge_order=1",
        "The slope at each sample; spacing is the step, or each sample's position."),
    function<area>("trapezoid", "y, x=, dx=1, axis=0", "The integral, by the trapezoidal rule."),
    function<unwrapped>("unwrap", "p, discont=, axis=0, *, period=",
                        "Phases without their jumps of a period, which is 2 pi by default."),
    function<detrended>("detrend", R"(data, axis=0, type="linear", bp=0)",
                        "The data less their line or their mean, between any breaks bp."),
    function<polyfit>(
        "polyfit", "x, y, deg, *, w=, cov=0, axis=0",
        "The least-squares polynomial, highest power first; with cov, also its covariance."),
    function<polyval>("polyval", "p, x", "The values at x of a polynomial."),
};

}  // namespace
}  // namespace signals

extern const FunctionGroup signal_measuring_functions{"Peaks and trends", signals::measuring_rows};

}  // namespace pinion
