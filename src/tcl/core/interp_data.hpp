#pragma once

#include <tcl.h>

namespace pinion::tcl {

/// The interpreter's own T, which is made on first use and deleted with the interpreter.
template <class T>
T& interp_data(Tcl_Interp* interp, const char* key) {
    void* data = Tcl_GetAssocData(interp, key, nullptr);
    if (data == nullptr) {
        data = new T;
        Tcl_SetAssocData(
            interp, key, [](ClientData old, Tcl_Interp*) { delete static_cast<T*>(old); }, data);
    }
    return *static_cast<T*>(data);
}

}  // namespace pinion::tcl
