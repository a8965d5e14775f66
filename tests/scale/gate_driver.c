// Preloaded, this stands in for a slow device. Once the variable GATE is set, the next launch waits
// until it has been unset, and so does all that follows in that launch's queue.

#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

// A process that waits for the gate itself would otherwise never end.
enum { most_seconds = 200 };

static cl_event gate;

static void open_if_asked(void) {
    if (gate != NULL && getenv("GATE") == NULL) {
        clSetUserEventStatus(gate, CL_COMPLETE);
        gate = NULL;
        alarm(0);
    }
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* global, const size_t* local,
                              cl_uint count, const cl_event* waits, cl_event* event) {
    if (gate == NULL && getenv("GATE") != NULL) {
        cl_context context = NULL;
        clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(context), &context, NULL);
        gate = clCreateUserEvent(context, NULL);
        clEnqueueBarrierWithWaitList(queue, 1, &gate, NULL);
        alarm(most_seconds);
    }
    return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, local, count,
                                        waits, event);
}

cl_int clFinish(cl_command_queue queue) {
    open_if_asked();
    return REAL(clFinish)(queue);
}

cl_int clGetEventInfo(cl_event event, cl_event_info key, size_t size, void* value, size_t* needed) {
    open_if_asked();
    return REAL(clGetEventInfo)(event, key, size, value, needed);
}
