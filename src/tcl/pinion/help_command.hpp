#pragma once

// `pinion::help`, which hands its words to library/help/, and what that needs of the function
// table.

#include "tcl/core/object.hpp"

namespace pinion::tcl {

void install_help(Tcl_Interp* interp);

}  // namespace pinion::tcl
