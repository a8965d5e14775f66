// Preloaded, this changes or reports what passes between Pinion and the driver, as the variable
// SPY says: "upgrade", "groups", "reads", "refuse", "reverse" or "locale".

#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

static int asked_for(const char* task) {
    const char* variable = getenv("SPY");
    return variable != NULL && strcmp(variable, task) == 0;
}

// Tcl keeps the C locale for numbers, but any library in the process may change that.
cl_int clGetPlatformIDs(cl_uint size, cl_platform_id* platforms, cl_uint* count) {
    if (asked_for("locale") && platforms == NULL) {
        setlocale(LC_NUMERIC, "");
        fprintf(stderr, "%.1f\n", 1.5);
    }
    const cl_int status = REAL(clGetPlatformIDs)(size, platforms, count);
    for (cl_uint i = 0; asked_for("reverse") && i < size / 2; ++i) {
        cl_platform_id first = platforms[i];
        platforms[i] = platforms[size - 1 - i];
        platforms[size - 1 - i] = first;
    }
    return status;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info key, size_t size, void* value,
                       size_t* needed) {
    const cl_int status = REAL(clGetDeviceInfo)(device, key, size, value, needed);
    if (asked_for("upgrade") && status == CL_SUCCESS && value != NULL && key == CL_DRIVER_VERSION) {
        ++*(char*)value;
    }
    return status;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* global, const size_t* local,
                              cl_uint wait_count, const cl_event* waits, cl_event* event) {
    if (asked_for("groups")) {
        for (cl_uint i = 0; local != NULL && i < dimensions; ++i) {
            fprintf(stderr, "%s%zu", i > 0 ? "x" : "", local[i]);
        }
        fputs(local != NULL ? "\n" : "unset\n", stderr);
    }
    return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, local,
                                        wait_count, waits, event);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                           size_t size, void* to, cl_uint wait_count, const cl_event* waits,
                           cl_event* event) {
    if (asked_for("reads")) {
        fputs("read\n", stderr);
    }
    static int reads = 0;
    if (asked_for("refuse") && reads++ == 0) {
        return CL_OUT_OF_HOST_MEMORY;
    }
    return REAL(clEnqueueReadBuffer)(queue, buffer, blocks, offset, size, to, wait_count, waits,
                                     event);
}
