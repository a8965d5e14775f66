// Preloaded, this gives the first device a limit that OpenCL allows, or a fault, that no driver
// here has. The variable LIMIT names it:
//
//   version   OpenCL 1.1
//   float64   no float64
//   groups    each kernel allows groups of only GROUP_LIMIT work-items
//   launches  a launch of over 1024 work-items is refused
//   newer     a version of the driver that Pinion does not know; it prints a line for each build
//   faulty    the same in silence, and `sqrt` does nothing

#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

enum { largest_launch = 1024 };

static size_t largest_group(void) {
    return strtoul(getenv("GROUP_LIMIT"), NULL, 10);
}

static int has_limit(cl_device_id device, const char* limit) {
    cl_platform_id platform = NULL;
    cl_device_id first = NULL;
    REAL(clGetDeviceInfo)(device, CL_DEVICE_PLATFORM, sizeof(platform), &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &first, NULL);
    return device == first && strcmp(getenv("LIMIT"), limit) == 0;
}

static void overwrite(char* text, const char* old, const char* new) {
    char* found = strstr(text, old);
    if (found != NULL) {
        memcpy(found, new, strlen(new));
    }
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info key, size_t size, void* value,
                       size_t* needed) {
    const cl_int status = REAL(clGetDeviceInfo)(device, key, size, value, needed);
    if (value != NULL && key == CL_DEVICE_VERSION && has_limit(device, "version")) {
        overwrite(value, "OpenCL ", "OpenCL 1.1");
    }
    if (value != NULL && key == CL_DEVICE_EXTENSIONS && has_limit(device, "float64")) {
        overwrite(value, "cl_khr_fp64", "           ");
    }
    if (value != NULL && key == CL_DRIVER_VERSION &&
        (has_limit(device, "newer") || has_limit(device, "faulty"))) {
        *(char*)value = '9';
    }
    return status;
}

// The loader would jump through a null pointer.
cl_int clRetainDevice(cl_device_id device) {
    if (has_limit(device, "version")) {
        abort();
    }
    return REAL(clRetainDevice)(device);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** sources,
                                     const size_t* lengths, cl_int* status) {
    cl_device_id device = NULL;
    clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof(device), &device, NULL);
    if (has_limit(device, "float64") && strstr(sources[0], "#define T double") != NULL) {
        *status = CL_INVALID_VALUE;
        return NULL;
    }
    if (has_limit(device, "newer")) {
        fputs("build\n", stderr);
    }
    if (has_limit(device, "faulty")) {
        const char* spoilt[] = {"#undef sqrt\n#define sqrt(x) (x)\n", sources[0]};
        return REAL(clCreateProgramWithSource)(context, 2, spoilt, NULL, status);
    }
    return REAL(clCreateProgramWithSource)(context, count, sources, lengths, status);
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info key, size_t size, void* value,
                                size_t* needed) {
    const cl_int status = REAL(clGetKernelWorkGroupInfo)(kernel, device, key, size, value, needed);
    if (key == CL_KERNEL_WORK_GROUP_SIZE && has_limit(device, "groups")) {
        *(size_t*)value = largest_group();
    }
    return status;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* global, const size_t* local,
                              cl_uint wait_count, const cl_event* waits, cl_event* event) {
    cl_device_id device = NULL;
    clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(device), &device, NULL);
    const size_t items = local[0] * (dimensions > 1 ? local[1]* local[2] : 1);
    const size_t all_items = global[0];
    if (has_limit(device, "groups") && items > largest_group()) {
        return CL_INVALID_WORK_GROUP_SIZE;
    }
    if (has_limit(device, "launches") && largest_launch < * global) {
        return CL_INVALID_GLOBAL_WORK_SIZE;
    }
    return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, local,
                                        wait_count, waits, event);
}
