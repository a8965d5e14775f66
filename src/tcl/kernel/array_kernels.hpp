#pragma once

// Where the `pinion` package meets OpenCL: users' kernels on arrays, and handles for its device.

#include <tcl.h>

#include <cstddef>

namespace pinion::tcl {

/// Creates ::pinion::kernel, ::pinion::context and ::pinion::queue.
void install_kernel_commands(Tcl_Interp* interp);

/// The named command, or the one that it imports, if `pinion::kernel` made that; otherwise null.
Tcl_Command find_kernel_command(Tcl_Interp* interp, Tcl_Obj* name);

/// Whether such a command takes a variable's name as its argument `index`, counted from 0.
bool kernel_writes_argument(Tcl_Command command, std::size_t index);

}  // namespace pinion::tcl
