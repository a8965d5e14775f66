// A model that needs all of a fit's points at once, such as one that convolves.

#include <cmath>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/shape/join.hpp"
#include "array/shape/views.hpp"
#include "lang/run/evaluator.hpp"
#include "tcl/core/guard.hpp"
#include "tcl/fit/model.hpp"
#include "tcl/pinion/environment.hpp"

namespace pinion::fit {
namespace {

// Of a slope from three points, at a step that suits it.
constexpr double difference_precision = 1e-9;

double largest(const Array& values) {
    return reduce_all(Reduction::maximum, apply(op::abs, values)).as<double>();
}

/// One fit's model, around one set of parameters.
class Neighbourhood {
public:
    Neighbourhood(const Callable& function, const Points& points, std::int64_t fit, List parameters)
        : function_(function),
          points_(points),
          weights_(layer(points.weights, 0, fit)),
          arguments_(std::move(parameters)),
          values_(0.0) {
        Shape shape = points.shape;
        if (points.has_several) {
            shape.insert(0, points.x.extent(0));
        }
        arguments_.insert(arguments_.begin(),
                          cast(reshape(layer(points.x, 1, fit), shape), DType::float64));
        values_ = weighted(call(arguments_));
        size_ = largest(values_);
    }

    Array residuals(const Array& y) const { return weighted(y) - values_; }

    // A parameter's size says little of its scale: think of a time stamp, or of 0. So the step
    // changes until the model is nearly straight across it, and yet differs by more than rounding.
    Array slope(std::size_t parameter, double low, double high) const {
        constexpr int most_tries = 12;
        constexpr double stride = 30;
        const double value = arguments_[parameter + 1].real();
        const double longest = (high - low) / 4;
        const double shortest = std::abs(value) * 0x1p-50;
        double step = std::min(longest, 1e-5 * (value != 0 ? std::abs(value) : 1));
        bool has_shrunk = false;
        for (int tries = 1;; ++tries) {
            const double toward_room = high - value > value - low ? step : -step;
            const bool is_central = value - step >= low && value + step <= high;
            const Chord near = chord(parameter, value + toward_room);
            const Chord far = chord(parameter, value + toward_room * (is_central ? -1 : 2));
            const double change = step * largest(near.slope + far.slope);
            const double bend = step * largest(near.slope - far.slope);
            const bool is_long = !(bend <= 1e-4 * change + 1e-12 * size_);
            const bool is_short = !is_long && !has_shrunk && change <= 1e-8 * size_;
            const double next = is_long    ? std::max(step / stride, shortest)
                                : is_short ? std::min(step * stride, longest)
                                           : step;
            if (next == step || tries == most_tries) {
                return (near.slope * far.run - far.slope * near.run) / (far.run - near.run);
            }
            has_shrunk = has_shrunk || is_long;
            step = next;
        }
    }

private:
    struct Chord {
        double run;
        Array slope;
    };

    Chord chord(std::size_t parameter, double end) const {
        List arguments = arguments_;
        const double run = end - std::exchange(arguments[parameter + 1], end).real();
        return {run, (weighted(call(std::move(arguments))) - values_) / run};
    }

    Array call(List arguments) const {
        const Array values = function_(std::move(arguments)).array();
        if (!is_exact(values.type()) && values.type() != DType::float64) {
            throw Error({"VALUE", "TYPE"}, "the model {} gives {} values, but a fit needs float64",
                        quote(function_.name()), name_of(values.type()));
        }
        if (values.is_scalar()) {
            return stretch(values, weights_.shape());
        }
        if (values.shape() != points_.shape && values.shape() != weights_.shape()) {
            throw Error({"VALUE", "SHAPE"}, "the model {} gives shape {} for points of shape {}",
                        quote(function_.name()), describe(values.shape()), describe(points_.shape));
        }
        return flat(values);
    }

    Array weighted(const Array& values) const {
        Array result = where(weights_ == 0.0, 0.0, weights_ * values);
        evaluate(result);
        return result;
    }

    const Callable& function_;
    const Points& points_;
    Array weights_;
    List arguments_;
    Array values_;
    double size_ = 0;
};

Array linearise_in_turn(const Callable& function, const Points& points, const Bounds& bounds,
                        const Trials& trials) {
    const Array which = dense_on_host(trials.which);
    const Array trial = dense_on_host(trials.trial);
    std::vector<Array> fits;
    for (std::int64_t row = trials.first; row < trials.first + trials.count; ++row) {
        const std::int64_t fit = which.host_data<std::int64_t>()[row];
        const List low = Value(to_host(layer(bounds.low, 0, fit))).items();
        const List high = Value(to_host(layer(bounds.high, 0, fit))).items();
        const Neighbourhood model(function, points, fit, Value(layer(trial, 0, row)).items());
        std::vector<Array> columns;
        for (std::size_t j = 0; j < low.size(); ++j) {
            columns.push_back(model.slope(j, low[j].real(), high[j].real()));
        }
        columns.push_back(model.residuals(layer(points.y, 0, fit)));
        evaluate(fits.emplace_back(stack(columns)));
    }
    return stack(fits);
}

// Adds to the message of the error that is being handled.
[[noreturn]] void raise_with(const Callable& function, const std::string& objection) {
    Tcl_Interp* const interp =
        static_cast<tcl::TclEnvironment&>(function.caller().run().environment).interp();
    const int code = tcl::report_exception(interp);
    if (code == TCL_ERROR) {
        const std::string message =
            fmt::format("{} ({} is given arrays, since it does not compile for one point: {})",
                        tcl::text_of(Tcl_GetObjResult(interp)), quote(function.name()), objection);
        Tcl_SetObjResult(interp, tcl::make_text(message).get());
    }
    throw tcl::Unwind{code};
}

}  // namespace

Model array_model(const Callable& function, const Points& points, const Bounds& bounds,
                  const std::string& objection) {
    const auto linearise = [=](const Trials& trials) {
        try {
            return linearise_in_turn(function, points, bounds, trials);
        } catch (...) {
            raise_with(function, objection);
        }
    };
    return {linearise, difference_precision};
}

}  // namespace pinion::fit
