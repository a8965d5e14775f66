#pragma once

// Getting news from a driver's threads to scripts.
//
// A driver calls back on a thread of its own, where neither Tcl nor a blocking OpenCL call is
// safe. So a callback only wakes the thread that asked, and scripts run from its event loop.

#include "runtime/opencl.hpp"
#include "tcl/core/object.hpp"

namespace pinion::tcl::opencl {

/// "queued", "submitted", "running", "complete" or "error".
std::string_view status_word(cl_event event);

/// Whether the event's command is known to have completed or failed; and to have failed.
bool has_ended(cl_event event) noexcept;
bool has_failed(cl_event event) noexcept;

/// Calls the command prefix once, with the event's last status appended, after it has ended.
/// Nothing is called if the interpreter is deleted first.
void call_when_ended(Tcl_Interp* interp, cl_event event, Tcl_Obj* prefix);

/// While it lives, calls a command prefix with each error message of a context.
class ErrorListener {
public:
    ErrorListener(Tcl_Interp* interp, Tcl_Obj* prefix);
    ErrorListener(const ErrorListener&) = delete;
    ErrorListener& operator=(const ErrorListener&) = delete;
    ~ErrorListener();

    /// The callback for `clCreateContext`, and its data. Both are safe after the listener is gone.
    static void CL_CALLBACK notify(const char* message, const void* details, std::size_t size,
                                   void* token);
    void* token() const;

private:
    std::uintptr_t number_;
};

}  // namespace pinion::tcl::opencl
