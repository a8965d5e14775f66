#pragma once

// What the commands that use MPI share.

#include <functional>

#include "scale/world.hpp"
#include "tcl/core/object.hpp"

namespace pinion::tcl {

/// It is an error if this thread has not loaded pinion::mpi.
scale::World& world();

/// Runs this rank's part of a collective call. If that fails, the other ranks get an error too.
Obj collectively(Tcl_Interp* interp, const std::function<Obj()>& action);

}  // namespace pinion::tcl
