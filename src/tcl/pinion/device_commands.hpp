#pragma once

#include <tcl.h>

namespace pinion::tcl {

/// Creates ::pinion::devices, device, configure, sync and stats.
void install_device_commands(Tcl_Interp* interp);

/// Creates ::pinion::explain and ::pinion::profile.
void install_trace_commands(Tcl_Interp* interp);

}  // namespace pinion::tcl
