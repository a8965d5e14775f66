#pragma once

// The search for the least squares of many fits, in rounds: each fit's model is made linear, its
// points are boiled down to a triangle, and it takes a step. The vprocs that do the last two are in
// library/fit.tcl.

#include "tcl/fit/model.hpp"

namespace pinion::fit {

/// How a fit has ended. library/fit.tcl has the same numbers.
enum class Status : std::int8_t {
    running = -1,
    converged,
    out_of_steps,
    stalled,
    undetermined,
    not_finite,
};

struct Problem {
    Model model;
    /// Fits by parameters.
    Array start;
    Bounds bounds;
    std::int64_t points;
    /// For each fit, the greatest of its weighted y, and its points less its parameters.
    Array level;
    Array freedom;
    /// Whether the weights are the reciprocals of the errors, and not only in proportion to them.
    bool has_absolute_errors;
    std::int64_t most_steps;
};

/// The first axis of each is that of the fits.
struct Outcome {
    /// These two are NaN for a fit that has failed.
    Array parameters;
    Array covariance;
    /// The best parameters that were tried, and their sum of squares.
    Array last;
    Array squares;
    Array status;
    Array steps;
};

Outcome search(const Problem& problem, Caller& caller);

}  // namespace pinion::fit
