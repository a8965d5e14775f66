// A Tcl extension that traps Ctrl-C as TclX and Expect do: the signal marks an asynchronous
// handler, which makes the running script fail.

#include <signal.h>
#include <tcl.h>

static Tcl_AsyncHandler handler;

static void on_signal(int number) {
    Tcl_AsyncMark(handler);
}

static int interrupt(ClientData data, Tcl_Interp* interp, int code) {
    if (interp == NULL) {
        return code;
    }
    Tcl_SetObjResult(interp, Tcl_NewStringObj("interrupted", -1));
    Tcl_SetErrorCode(interp, "POSIX", "SIG", "SIGINT", NULL);
    return TCL_ERROR;
}

// NOLINTNEXTLINE(readability-identifier-naming): Tcl's `load` looks for this name
int Trap_Init(Tcl_Interp* interp) {
    handler = Tcl_AsyncCreate(interrupt, NULL);
    signal(SIGINT, on_signal);
    return TCL_OK;
}
