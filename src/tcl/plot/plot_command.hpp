#pragma once

#include <tcl.h>

namespace pinion::tcl {

void install_plot_command(Tcl_Interp* interp);

}  // namespace pinion::tcl
