#pragma once

#include "lang/functions/dialect.hpp"
#include "tcl/core/object.hpp"

namespace pinion::tcl {

/// Creates `vexpr` and `vproc` in the dialect's namespace, and exports them.
void install_script_commands(Tcl_Interp* interp, const Dialect& dialect);

/// Whether the text parses as a script for `vexpr`.
bool is_vexpr_script(Tcl_Obj* source);

/// Runs a script as `vexpr` does.
Obj run_vexpr(Tcl_Interp* interp, Tcl_Obj* source);

}  // namespace pinion::tcl
