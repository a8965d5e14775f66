#pragma once

// What is fitted: the points of each fit, and a model that can be made linear around parameters.

#include <functional>
#include <variant>

#include "lang/functions/callable.hpp"
#include "lang/run/environment.hpp"

namespace pinion::fit {

/// What the fits share is stretched.
struct Points {
    /// Variables by fits by points.
    Array x;
    /// These two are fits by points. A weight multiplies its residual, and 0 leaves the point out.
    Array y;
    Array weights;
    /// Whether the model takes a vector of variables, and not a number.
    bool has_several;
    /// The shape in which a model on arrays takes one fit's values of a variable.
    Shape shape;
};

/// Each is fits by parameters, in float64.
struct Bounds {
    Array low;
    Array high;
};

/// Some of the fits: `count` from `first` on, of those whose numbers are `which` and whose
/// parameters are the rows of `trial`. Both arrays are row-major.
struct Trials {
    Array which;
    Array trial;
    std::int64_t first;
    std::int64_t count;
};

struct Model {
    /// Gives fits by columns by points: the weighted slope along each parameter, and then the
    /// weighted residual.
    std::function<Array(const Trials&)> linearise;
    /// The relative error of the slopes.
    double precision;
};

/// Null unless the function is a vproc that may be compiled.
Ref<Procedure> find_vproc(const Callable& function);

/// One kernel for all the points of all the fits, with exact slopes; or else why the function does
/// not compile for a single point.
std::variant<Model, std::string> compiled_model(const Callable& function, const Points& points,
                                                std::int64_t parameters);

/// Calls the function with all the points of a fit, and takes its slopes from differences. Its
/// errors end with that `objection` to compiling it.
Model array_model(const Callable& function, const Points& points, const Bounds& bounds,
                  const std::string& objection);

}  // namespace pinion::fit
