#pragma once

#include <functional>

#include "scale/tracker.hpp"
#include "tcl/core/object.hpp"

namespace pinion::tcl {

/// Runs the command of a `pinion::kernel` while a tracker follows a slab. The arrays that it writes
/// come from all that it is given, by a reach that only the user knows. `writes` tells whether an
/// argument, counted from 0, names a variable.
void follow_kernel(scale::Tracker& tracker, Tcl_Interp* interp, Words words,
                   const std::function<bool(std::size_t)>& writes,
                   const std::function<void()>& run);

}  // namespace pinion::tcl
