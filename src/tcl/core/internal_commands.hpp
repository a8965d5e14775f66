#pragma once

#include <tcl.h>

namespace pinion::tcl {

/// Creates the commands in ::pinion::internal that tests and the library's scripts ask about
/// values.
void install_internal_commands(Tcl_Interp* interp);

}  // namespace pinion::tcl
