// A Tcl extension that plays an application whose thread ends its use of Tcl, and then starts
// again.

#include <pthread.h>
#include <tcl.h>

struct Work {
    const char* script;
    int rounds;
};

static void* run_rounds(void* data) {
    const struct Work* work = data;
    for (int round = 0; round < work->rounds; ++round) {
        Tcl_Interp* interp = Tcl_CreateInterp();
        if (Tcl_Init(interp) != TCL_OK || Tcl_EvalEx(interp, work->script, -1, 0) != TCL_OK) {
            Tcl_Panic("%s", Tcl_GetStringResult(interp));
        }
        Tcl_DeleteInterp(interp);
        Tcl_FinalizeThread();
    }
    return NULL;
}

// in_rounds count script
static int in_rounds(ClientData data, Tcl_Interp* interp, int count, Tcl_Obj* const* words) {
    (void)data;
    struct Work work;
    if (count != 3 || Tcl_GetIntFromObj(interp, words[1], &work.rounds) != TCL_OK) {
        return TCL_ERROR;
    }
    work.script = Tcl_GetString(words[2]);
    pthread_t thread;
    pthread_create(&thread, NULL, run_rounds, &work);
    pthread_join(thread, NULL);
    return TCL_OK;
}

// NOLINTNEXTLINE(readability-identifier-naming): Tcl's `load` looks for this name
int Embedder_Init(Tcl_Interp* interp) {
    Tcl_CreateObjCommand(interp, "in_rounds", in_rounds, NULL, NULL);
    return TCL_OK;
}
