#pragma once

#include "lang/compile/imports.hpp"
#include "lang/run/replay.hpp"

namespace pinion::compile {

/// Runs all the passes, or none: after an error, the variables are as they were. `counters` has the
/// range of each of the loop's.
void run_parfor(const ParFor& loop, std::span<const Counter> counters, const Running& running);

}  // namespace pinion::compile
