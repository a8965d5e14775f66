#include "tcl/core/guard.hpp"
#include "tcl/packages.hpp"

namespace pinion::tcl {

void install_opencl(Tcl_Interp* interp) {
    check_tcl(Tcl_EvalEx(interp, "namespace eval ::opencl {}", -1, TCL_EVAL_GLOBAL));
}

}  // namespace pinion::tcl
