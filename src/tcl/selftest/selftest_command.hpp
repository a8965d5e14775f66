#pragma once

#include <tcl.h>

namespace pinion::tcl {

/// Creates ::pinion::selftest.
void install_selftest_command(Tcl_Interp* interp);

}  // namespace pinion::tcl
