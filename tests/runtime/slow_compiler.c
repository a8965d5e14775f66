// Preloaded, this holds up the driver's compiler, as the variable BUILDS says:
//
//     gated    each build waits until the file that GATE names exists
//     paired   the first waits until a second has started
//     slow     each takes a second and a half more
//     failing  the first is gated, and each fails while that file exists
//
// A wait that lasts a minute ends the process.

#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

static atomic_int started;

static int builds_are(const char* kind) {
    const char* variable = getenv("BUILDS");
    return variable != NULL && strcmp(variable, kind) == 0;
}

static int gate_is_open(void) {
    return access(getenv("GATE"), F_OK) == 0;
}

static int must_wait(void) {
    if (builds_are("gated") || (builds_are("failing") && started == 1)) {
        return !gate_is_open();
    }
    return builds_are("paired") && started < 2;
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices,
                      const char* options, void(CL_CALLBACK* notify)(cl_program, void*),
                      void* data) {
    ++started;
    for (int milliseconds = 0; must_wait(); ++milliseconds) {
        if (milliseconds == 60000) {
            _exit(3);
        }
        usleep(1000);
    }
    if (builds_are("slow")) {
        usleep(1500000);
    }
    return builds_are("failing") && gate_is_open()
               ? CL_OUT_OF_HOST_MEMORY
               : REAL(clBuildProgram)(program, count, devices, options, notify, data);
}
