#pragma once

// Each of these creates one package's commands in an interpreter. None touches a driver.

#include <tcl.h>

namespace pinion::tcl {

/// Comes before any of the others.
void prepare_interpreter(Tcl_Interp* interp);

void install_mpi(Tcl_Interp* interp);
void install_opencl(Tcl_Interp* interp);
void install_pinion(Tcl_Interp* interp);
void install_vectcl(Tcl_Interp* interp);

// These are defined only where the build found their libraries.
void install_tk(Tcl_Interp* interp);
void install_gl(Tcl_Interp* interp);

}  // namespace pinion::tcl
