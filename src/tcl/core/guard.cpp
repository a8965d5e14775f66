#include "tcl/core/guard.hpp"

#include <new>

#include "base/error.hpp"
#include "tcl/core/encoding.hpp"

namespace pinion::tcl {
namespace {

int report(Tcl_Interp* interp, const Error& error) {
    Tcl_Obj* code = Tcl_NewListObj(0, nullptr);
    for (const std::string& word : error.code()) {
        Tcl_ListObjAppendElement(nullptr, code, Tcl_NewStringObj(word.c_str(), -1));
    }
    Tcl_ResetResult(interp);
    // A message may quote any bytes of a file.
    Tcl_SetObjResult(interp, make_text_from_utf8(error.what()).get());
    Tcl_SetObjErrorCode(interp, code);
    return TCL_ERROR;
}

}  // namespace

int report_exception(Tcl_Interp* interp) {
    try {
        throw;
    } catch (const Unwind& unwind) {
        return unwind.code;
    } catch (const Error& error) {
        return report(interp, error);
    } catch (const std::bad_alloc&) {
        return report(interp, Error({"MEMORY"}, "out of memory on the host"));
    } catch (const std::exception& exception) {
        return report(interp, Error({"INTERNAL"}, "internal error: {}", exception.what()));
    }
}

}  // namespace pinion::tcl
