#pragma once

// The function table as Tcl commands.

#include "lang/functions/function_table.hpp"
#include "tcl/core/object.hpp"

namespace pinion::tcl {

/// The language's functions, and those that need Tcl.
const FunctionTable& function_table();

/// Creates the command `space::NAME`. It takes an optional argument by position or as `-name
/// value`.
void create_function_command(Tcl_Interp* interp, std::string_view space, const Builtin& builtin,
                             const Dialect& dialect);

}  // namespace pinion::tcl
