// `curve_fit`: its arguments, its results and its errors.

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "array/core/placement.hpp"
#include "array/linalg/decompositions.hpp"
#include "array/linalg/product.hpp"
#include "array/linalg/solve.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/shape/create.hpp"
#include "array/shape/join.hpp"
#include "array/shape/views.hpp"
#include "lang/functions/function.hpp"
#include "tcl/fit/arrangement.hpp"
#include "tcl/fit/search.hpp"

namespace pinion::fit {
namespace {

constexpr std::int64_t most_parameters = 100;
constexpr std::int64_t usual_steps_for_each_parameter = 200;
constexpr double infinity = std::numeric_limits<double>::infinity();

std::int64_t count_parameters(const Callable& function, const std::optional<List>& start) {
    const Ref<Procedure> procedure = find_vproc(function);
    if (!start && (!procedure || procedure->takes_rest)) {
        throw Error({"VALUE", "FUNCTION"},
                    "give p0: {} is not a vproc with a fixed number of arguments",
                    quote(function.name()));
    }
    const std::int64_t count = start ? std::ssize(*start) : std::ssize(procedure->parameters) - 1;
    if (count < 1) {
        throw Error({"VALUE", "EMPTY"}, "a model takes x and then at least one parameter");
    }
    if (count > most_parameters) {
        throw Error({"LIMIT", "SIZE"}, "a model may have {} parameters", most_parameters);
    }
    if (procedure && !procedure->takes(static_cast<std::size_t>(count) + 1)) {
        throw Error({"USAGE"},
                    "{} takes {} arguments, but gets x and the {} of p0; several variables come as "
                    "one vector",
                    quote(function.name()), procedure->parameters.size(), count);
    }
    return count;
}

Bounds bounds_of(const List& pair, std::int64_t parameters, const Arrangement& arrangement) {
    if (pair.size() != 2) {
        throw Error({"VALUE", "LIST"}, "bounds is a list of the lower and the upper ones");
    }
    const auto side = [&](const Value& value) {
        List items = value.items();
        if (items.size() == 1) {
            items.resize(static_cast<std::size_t>(parameters), Value(items[0]));
        }
        if (std::ssize(items) != parameters) {
            throw Error({"VALUE", "SHAPE"}, "there are {} bounds for {} parameters", items.size(),
                        parameters);
        }
        return arrangement.as_columns(items, "bounds");
    };
    return {side(pair[0]), side(pair[1])};
}

// What all the fits share is computed once.
Array without_repeats(const Array& rows) {
    return rows.strides()[0] == 0 && rows.extent(0) > 0 ? narrow(rows, 0, 0, 1) : rows;
}

// A start that was estimated for each fit may stray outside the bounds, and is brought back.
Array start_of(const std::optional<List>& items, const Bounds& bounds,
               const Arrangement& arrangement) {
    const Array low = without_repeats(bounds.low);
    const Array high = without_repeats(bounds.high);
    if (any_of(!(low < high))) {
        throw Error({"VALUE", "RANGE"}, "each lower bound must be less than its upper one");
    }
    Array start = where(low > -infinity, where(high < infinity, low / 2.0 + high / 2.0, low + 1.0),
                        where(high < infinity, high - 1.0, 1.0));
    if (items) {
        start = without_repeats(arrangement.as_columns(*items, "p0"));
    }
    const Array is_outside = start < low || start > high;
    const auto is_number = [](const Value& item) { return item.array().is_scalar(); };
    if (items && std::ranges::all_of(*items, is_number) && is_outside.extent(0) == 1 &&
        any_of(is_outside)) {
        throw Error({"VALUE", "RANGE"},
                    "p0 is outside the bounds, which are all the lower ones and then the upper");
    }
    return stretch(minimum(maximum(start, low), high), bounds.low.shape());
}

bool is_covariance(const Array& sigma, const Array& y) {
    return y.rank() == 1 && y.size() > 1 && sigma.shape() == Shape{y.size(), y.size()};
}

// After their weights, errors that have this covariance are still correlated. This undoes that.
Model decorrelated(const Model& model, const Array& covariance) {
    const Array errors = apply(op::sqrt, diagonal(covariance, 0));
    const Array correlation = covariance / errors / insert_axis(errors, 1);
    const Array mixing = swap_axes(inverse(cholesky_factor(correlation), IfSingular::refuse), 0, 1);
    const auto linearise = [=](const Trials& trials) {
        return insert_axis(matrix_product(layer(model.linearise(trials), 0, 0), mixing), 0);
    };
    return {linearise, model.precision};
}

Array has_nan(const Points& points) {
    Array found = apply(op::is_nan, points.y);
    for (std::int64_t k = 0; k < points.x.extent(0); ++k) {
        found = found || apply(op::is_nan, layer(points.x, 0, k));
    }
    return found;
}

// The ways in which xdata can be read: as one variable, and as several. With as many variables as
// fits there are two, and the model decides.
std::vector<Points> readings_of(const Array& x, const Array& y, const Array& errors,
                                const Arrangement& arrangement) {
    const Array rows = arrangement.as_rows(y, "ydata");
    const Array weights = arrangement.as_rows(1.0 / cast(errors, DType::float64), "sigma");
    const auto shape_for = [&](const Shape& given) {
        return given == Shape{arrangement.points()} ? given : arrangement.shape_of_points();
    };
    Shape each = x.shape();
    each.erase(0);
    const bool may_be_several = x.rank() > 1 && x.extent(0) > 0 && arrangement.suits(each) &&
                                (each.product() > 1 || arrangement.points() == 1);
    std::vector<Points> readings;
    if (arrangement.suits(x.shape()) || !may_be_several) {
        readings.push_back({insert_axis(arrangement.as_rows(x, "xdata"), 0), rows, weights, false,
                            shape_for(x.shape())});
    }
    if (may_be_several) {
        readings.push_back(
            {arrangement.as_layers(x, "xdata"), rows, weights, true, shape_for(each)});
    }
    return readings;
}

struct Setting {
    Points points;
    Model model;
};

Setting choose_model(const Callable& function, std::vector<Points> readings, const Bounds& bounds,
                     bool omits_nan) {
    std::string objection;
    for (Points& points : readings) {
        if (omits_nan) {
            points.weights = where(has_nan(points), 0.0, points.weights);
        }
        const std::variant compiled = compiled_model(function, points, bounds.low.extent(1));
        if (const auto* model = std::get_if<Model>(&compiled)) {
            return {points, *model};
        }
        objection = std::get<std::string>(compiled);
    }
    return {readings.back(), array_model(function, readings.back(), bounds, objection)};
}

Error not_finite_error(const Points& points) {
    const auto is_spoilt = [&](const Array& values) {
        return any_of(points.weights != 0.0 && !apply(op::is_finite, values));
    };
    if (is_spoilt(points.weights)) {
        return Error({"VALUE", "RANGE"}, "sigma must not be 0 or NaN");
    }
    if (is_spoilt(points.y) || is_spoilt(points.x)) {
        return Error({"VALUE", "RANGE"},
                     "{} has NaN or Inf: nan_policy=\"omit\" leaves out the points with NaN",
                     is_spoilt(points.y) ? "ydata" : "xdata");
    }
    return Error({"VALUE", "RANGE"},
                 "the model gives NaN or Inf at p0, or values that float64 cannot square");
}

void check_outcome(const Outcome& outcome, const Points& points) {
    const auto status = static_cast<Status>(outcome.status.item().as<std::int64_t>());
    if (status == Status::converged) {
        return;
    }
    if (status == Status::not_finite) {
        throw not_finite_error(points);
    }
    const Array last = dense_on_host(outcome.last);
    const std::span values(last.host_data<double>(), static_cast<std::size_t>(last.size()));
    const std::string place = fmt::format("{{{:g}}}", fmt::join(values, " "));
    if (status == Status::undetermined) {
        throw Error({"ARITH", "SINGULAR"},
                    "the data do not determine the parameters near {}: one has no effect there, or "
                    "others can stand in for it; try another p0",
                    place);
    }
    if (status == Status::stalled) {
        throw Error({"ARITH", "CONVERGENCE"},
                    "the fit is stuck short of a minimum, at {}: try another p0", place);
    }
    throw Error({"ARITH", "CONVERGENCE"},
                "the fit has not converged in {} steps, and is at {}: try another p0, or a larger "
                "maxfev",
                outcome.steps.item().as<std::int64_t>(), place);
}

List curve_fit(const Callable& function, const Array& x, const Array& y,
               const std::optional<List>& start, const std::optional<Array>& sigma,
               bool has_absolute_errors, const std::optional<List>& limits,
               std::optional<std::int64_t> most_steps, const std::string& nan_policy,
               bool gives_all, const Axes& axes) {
    const bool omits_nan = choose("nan_policy", nan_policy, {"raise", "omit"}) == 1;
    const Arrangement arrangement(y.shape(), axes);
    const std::int64_t parameters = count_parameters(function, start);
    if (arrangement.points() < parameters) {
        throw Error({"VALUE", "SHAPE"}, "{} parameters need as many points, but a fit has {}",
                    parameters, arrangement.points());
    }
    if (most_steps.value_or(1) < 1) {
        throw Error({"VALUE", "RANGE"}, "bad maxfev {}: must be at least 1", *most_steps);
    }
    const bool is_correlated = sigma && is_covariance(*sigma, y);
    if (is_correlated && omits_nan) {
        throw Error({"USAGE"}, "with a matrix for sigma, leave out the points with NaN yourself");
    }

    const Bounds bounds =
        bounds_of(limits.value_or(List{-infinity, infinity}), parameters, arrangement);
    const Array errors = is_correlated ? apply(op::sqrt, diagonal(*sigma, 0)) : sigma.value_or(1.0);
    const auto [points, model] =
        choose_model(function, readings_of(x, y, errors, arrangement), bounds, omits_nan);
    const Array is_used = points.weights != 0.0;
    const Array sizes = where(has_nan(points), std::numeric_limits<double>::quiet_NaN(),
                              apply(op::abs, points.weights * points.y));
    const Outcome outcome =
        search({is_correlated ? decorrelated(model, cast(*sigma, DType::float64)) : model,
                start_of(start, bounds, arrangement), bounds, arrangement.points(),
                reduce(Reduction::maximum, where(is_used, sizes, 0.0), {1}),
                reduce(Reduction::sum, is_used, {1}) - parameters, has_absolute_errors,
                most_steps.value_or(usual_steps_for_each_parameter * parameters)},
               function.caller());
    if (arrangement.is_single() && !gives_all) {
        check_outcome(outcome, points);
    }

    List results{arrangement.restored(outcome.parameters),
                 arrangement.restored(outcome.covariance)};
    if (gives_all) {
        results.emplace_back(List{"status", arrangement.restored(outcome.status), "chisq",
                                  arrangement.restored(outcome.squares), "nfev",
                                  arrangement.restored(outcome.steps), "last",
                                  arrangement.restored(outcome.last)});
    }
    return results;
}

constexpr std::array fit_rows{
    function<curve_fit>(
        "curve_fit",
        "f, xdata, ydata, p0=, sigma=, absolute_sigma=0, *, bounds=, maxfev=, "
        "nan_policy=\"raise\", full_output=0, axis=0",
        "The parameters with which the vproc f fits each channel best, and their covariance."),
};

}  // namespace
}  // namespace pinion::fit

namespace pinion::tcl {

extern const FunctionGroup fit_functions{"Fitting a model", fit::fit_rows};

}  // namespace pinion::tcl
