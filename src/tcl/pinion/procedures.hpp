#pragma once

// Knowing a vproc by its command.

#include "lang/run/environment.hpp"
#include "tcl/core/object.hpp"

namespace pinion::tcl {

/// Attaches `script` to the proc that has just been defined with that name and those parameters,
/// for as long as the command lasts, under whatever name.
void note_procedure(Tcl_Interp* interp, const std::string& name, Tcl_Obj* parameters,
                    const Ref<Script>& script);

/// The vproc with that full name; null for any other command.
Procedure* find_procedure(Tcl_Interp* interp, Tcl_Obj* full_name);

}  // namespace pinion::tcl
