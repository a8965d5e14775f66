#pragma once

// Where the `pinion` package meets OpenCL: users' kernels on arrays, and handles for its device.

#include <tcl.h>

#include <cstddef>

namespace pinion::tcl {

/// Creates ::pinion::kernel, ::pinion::context and ::pinion::queue.
void install_kernel_commands(Tcl_Interp* interp);

/// Whether `pinion::kernel` made the command, or the one that it imports.
bool is_kernel_command(Tcl_Command command);

/// Whether that command takes a variable's name as its argument `index`, counted from 0.
bool kernel_writes_argument(Tcl_Command command, std::size_t index);

}  // namespace pinion::tcl
