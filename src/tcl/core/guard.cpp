#include "tcl/core/guard.hpp"

#include <new>

#include "base/error.hpp"

namespace pinion::tcl {
namespace {

int report(Tcl_Interp* interp, const Error& error) {
    Tcl_Obj* code = Tcl_NewListObj(0, nullptr);
    for (const std::string& word : error.code()) {
        Tcl_ListObjAppendElement(nullptr, code, Tcl_NewStringObj(word.c_str(), -1));
    }
    Tcl_ResetResult(interp);
    // A message may quote any bytes of a file, and Tcl cannot print a string that is ill-formed.
    Tcl_Encoding utf8 = Tcl_GetEncoding(nullptr, "utf-8");
    Tcl_DString message;
    Tcl_ExternalToUtfDString(utf8, error.what(), -1, &message);
    Tcl_FreeEncoding(utf8);
    Tcl_DStringResult(interp, &message);
    Tcl_SetObjErrorCode(interp, code);
    return TCL_ERROR;
}

}  // namespace

int report_exception(Tcl_Interp* interp) noexcept {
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
