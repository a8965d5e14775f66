#pragma once

// OpenCL C for a routine.
//
// It is one function, which takes the buffers and the parameters and gives a struct: `exit`, a
// member for each output, and in a parallel routine `details` of a failure. Buffers are called b0,
// b1 and so on, and registers r0, r1 and so on.

#include "array/machine/facts.hpp"
#include "runtime/kernel.hpp"

namespace pinion::routine {

enum class Team : bool {
    /// One work-item runs the routine.
    item,
    /// Each item of a work-group runs all of it, but they share out the lanes of its sweeps. The
    /// function's last parameter is `shared`, for group.cl.
    group,
};

/// Adds the function `name`, its struct `name_result`, and their helpers to `defines`, which has
/// macros.cl. If the routine has a tally of reals, the last parameter is `phase`, for tally.cl.
void write_code(Defines& defines, const Routine& routine, const Facts& facts, Team team,
                std::string_view name);

/// The buffers that the function takes.
std::vector<BufferId> buffer_parameters(const Routine& routine);

/// As a kernel takes it: "global const float* restrict b2".
std::string declare_buffer(const Routine& routine, BufferId buffer, Team team);

bool tallies_reals(const Routine& routine);

}  // namespace pinion::routine
