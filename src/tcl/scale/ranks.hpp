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

/// An integer that is `least` or more; `name` is for the message.
std::int64_t count_from(Tcl_Obj* word, std::string_view name, std::int64_t least);

}  // namespace pinion::tcl
