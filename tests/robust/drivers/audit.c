// Preloaded, this stands before every OpenCL function. It counts the references that Pinion holds,
// lists the calls, and makes chosen ones fail. audit.tcl writes the wrappers, from the Khronos
// headers. It is also a Tcl extension:
//
//   audit::fail FIRST COUNT STATUS   starts the list again; COUNT calls fail, from number FIRST on
//   audit::mend                      no further call fails
//   audit::calls, audit::failed      the names of the calls since `fail`, and of those that failed
//   audit::held                      the kind of each reference held, and of each misuse
//   audit::heap                      the bytes that malloc has lent

#define _GNU_SOURCE
#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>
#include <tcl.h>

enum { most_references = 1 << 16, most_calls = 1 << 20 };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

// Another stand-in below this one may call OpenCL itself. Those calls are not Pinion's.
static _Thread_local int depth;

static struct {
    const void* object;
    const char* kind;
} references[most_references];
static int reference_count;

static const char* calls[most_calls];
static int call_count;
static int is_listing;

static int first_failure;
static int failure_count;
static int failure_status;

// Gives the status with which the call is to fail, or 0.
int audit_enter(const char* function) {
    int status = 0;
    if (++depth == 1) {
        pthread_mutex_lock(&mutex);
        if (is_listing && call_count < most_calls) {
            calls[call_count++] = function;
            const int position = call_count - first_failure;
            status = position >= 0 && position < failure_count ? failure_status : 0;
        }
        pthread_mutex_unlock(&mutex);
    }
    return status;
}

void audit_leave(void) {
    --depth;
}

static void add_reference(const void* object, const char* kind) {
    if (reference_count == most_references) {
        abort();
    }
    references[reference_count].object = object;
    references[reference_count++].kind = kind;
}

void audit_gain(const void* object, const char* kind) {
    if (depth == 1 && object != NULL) {
        pthread_mutex_lock(&mutex);
        add_reference(object, kind);
        pthread_mutex_unlock(&mutex);
    }
}

// Gives whether the reference was held. If not, the real driver is spared the call.
int audit_lose(const void* object, const char* kind) {
    if (depth > 1) {
        return 1;
    }
    pthread_mutex_lock(&mutex);
    int i = reference_count - 1;
    while (i >= 0 && (references[i].object != object || references[i].kind != kind)) {
        --i;
    }
    if (i >= 0) {
        references[i] = references[--reference_count];
    } else {
        add_reference(NULL, "surplus_release");
    }
    pthread_mutex_unlock(&mutex);
    return i >= 0;
}

static int calls_failed(void) {
    const int reached = call_count - first_failure + 1;
    return reached < 0 ? 0 : reached < failure_count ? reached : failure_count;
}

static void append(Tcl_Obj* list, const char* word) {
    Tcl_ListObjAppendElement(NULL, list, Tcl_NewStringObj(word, -1));
}

static void fail(const int* arguments, Tcl_Obj* result) {
    first_failure = arguments[0];
    failure_count = arguments[1];
    failure_status = arguments[2];
    call_count = 0;
    is_listing = 1;
}

static void mend(const int* arguments, Tcl_Obj* result) {
    failure_count = calls_failed();
}

static void list_calls(const int* arguments, Tcl_Obj* result) {
    for (int i = 0; i < call_count; ++i) {
        append(result, calls[i]);
    }
}

static void list_failed(const int* arguments, Tcl_Obj* result) {
    for (int i = 0; i < calls_failed(); ++i) {
        append(result, calls[first_failure - 1 + i]);
    }
}

static void list_held(const int* arguments, Tcl_Obj* result) {
    for (int i = 0; i < reference_count; ++i) {
        append(result, references[i].kind);
    }
}

static void measure_heap(const int* arguments, Tcl_Obj* result) {
    const struct mallinfo2 heap = mallinfo2();
    Tcl_SetWideIntObj(result, (Tcl_WideInt)heap.uordblks + (Tcl_WideInt)heap.hblkhd);
}

static struct Command {
    const char* name;
    void (*run)(const int* arguments, Tcl_Obj* result);
} commands[] = {
    {"audit::fail", fail},          {"audit::mend", mend},      {"audit::calls", list_calls},
    {"audit::failed", list_failed}, {"audit::held", list_held}, {"audit::heap", measure_heap},
};

static int run(ClientData command, Tcl_Interp* interp, int count, Tcl_Obj* const* words) {
    int arguments[3] = {0};
    for (int i = 1; i < count && i <= 3; ++i) {
        if (Tcl_GetIntFromObj(interp, words[i], &arguments[i - 1]) != TCL_OK) {
            return TCL_ERROR;
        }
    }
    Tcl_Obj* result = Tcl_NewObj();
    pthread_mutex_lock(&mutex);
    ((struct Command*)command)->run(arguments, result);
    pthread_mutex_unlock(&mutex);
    Tcl_SetObjResult(interp, result);
    return TCL_OK;
}

// NOLINTNEXTLINE(readability-identifier-naming): Tcl's `load` looks for this name
int Audit_Init(Tcl_Interp* interp) {
    for (size_t i = 0; i < sizeof(commands) / sizeof(commands[0]); ++i) {
        Tcl_CreateObjCommand(interp, commands[i].name, run, &commands[i], NULL);
    }
    return TCL_OK;
}
