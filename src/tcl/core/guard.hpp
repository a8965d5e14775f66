#pragma once

// The one place where an exception becomes a Tcl result.

#include "tcl/core/object.hpp"

namespace pinion::tcl {

/// A Tcl call ended with something other than TCL_OK, and left its result in the interpreter.
struct Unwind {
    int code = TCL_ERROR;
};

inline void check_tcl(int code) {
    if (code != TCL_OK) {
        throw Unwind{code};
    }
}

/// Puts the exception that is being handled into the interpreter, and gives the Tcl code.
///
/// `thread::exit` unwinds the stack with something that is no std::exception, and the process
/// aborts if that is stopped. So this lets it pass, and nothing that may run a script is noexcept.
int report_exception(Tcl_Interp* interp);

/// Runs `action`, which gives an Obj for the result or nothing, and gives the Tcl code.
template <class Action>
int guard(Tcl_Interp* interp, const Action& action) {
    try {
        if constexpr (std::is_void_v<decltype(action())>) {
            action();
            Tcl_ResetResult(interp);
        } else {
            const Obj result = action();
            Tcl_SetObjResult(interp, result.get());
        }
        return TCL_OK;
    } catch (...) {
        return report_exception(interp);
    }
}

}  // namespace pinion::tcl
