#pragma once

#include "array/machine/facts.hpp"

namespace pinion::routine {

/// Roughly what one run of a routine does. It takes every branch, and each loop its usual count.
struct Work {
    double instructions = 0;
    /// For each buffer, the loads and stores outside sweeps, and whether any sweep uses it.
    std::vector<double> single_accesses;
    std::vector<bool> is_swept;

    /// The statements on arrays, the sweeps that those take, their lanes, and the steps of those.
    double array_statements = 0;
    double sweeps = 0;
    double lanes = 0;
    double lane_steps = 0;
    /// Whether some sweep has a size or a place that changes from one pass of a loop to the next.
    bool has_moving_sweep = false;
};

Work estimate_work(const Routine& routine, const Facts& facts);

/// The elements of elementwise work that take the host as long as so many runs.
std::int64_t weigh(const Work& work, std::int64_t runs);

}  // namespace pinion::routine
