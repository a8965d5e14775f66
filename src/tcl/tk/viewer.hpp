#pragma once

#include <tcl.h>

namespace pinion::tcl {

/// Creates the commands in ::pinion::internal::view, through which the viewer reads its array.
void install_viewer_commands(Tcl_Interp* interp);

}  // namespace pinion::tcl
