// Preloaded, this gives the real driver what none that Pinion is tested on has: timers, sub-groups,
// a built-in kernel, and an intermediate language, which is OpenCL C.

#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <dlfcn.h>
#include <string.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

static cl_int reply(const void* answer, size_t length, void* value, size_t* needed) {
    if (value != NULL) {
        memcpy(value, answer, length);
    }
    if (needed != NULL) {
        *needed = length;
    }
    return CL_SUCCESS;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info key, size_t size, void* value,
                         size_t* needed) {
    const cl_ulong resolution = 1;
    return key == CL_PLATFORM_HOST_TIMER_RESOLUTION
               ? reply(&resolution, sizeof(resolution), value, needed)
               : REAL(clGetPlatformInfo)(platform, key, size, value, needed);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info key, size_t size, void* value,
                       size_t* needed) {
    const cl_uint sub_groups = 2;
    switch (key) {
        case CL_DEVICE_IL_VERSION:
            return reply("SPIR-V_1.0", sizeof("SPIR-V_1.0"), value, needed);
        case CL_DEVICE_BUILT_IN_KERNELS:
            return reply("idle", sizeof("idle"), value, needed);
        case CL_DEVICE_MAX_NUM_SUB_GROUPS:
            return reply(&sub_groups, sizeof(sub_groups), value, needed);
        default:
            return REAL(clGetDeviceInfo)(device, key, size, value, needed);
    }
}

cl_int clGetDeviceAndHostTimer(cl_device_id device, cl_ulong* on_device, cl_ulong* on_host) {
    *on_device = 1;
    *on_host = 2;
    return CL_SUCCESS;
}

cl_int clGetKernelSubGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_sub_group_info key,
                               size_t input_size, const void* input, size_t size, void* value,
                               size_t* needed) {
    const size_t answer = 2;
    return reply(&answer, sizeof(answer), value, needed);
}

cl_program clCreateProgramWithIL(cl_context context, const void* code, size_t size,
                                 cl_int* status) {
    const char* source = code;
    return clCreateProgramWithSource(context, 1, &source, &size, status);
}

cl_int clSetProgramSpecializationConstant(cl_program program, cl_uint id, size_t size,
                                          const void* value) {
    return CL_SUCCESS;
}

cl_program clCreateProgramWithBuiltInKernels(cl_context context, cl_uint count,
                                             const cl_device_id* devices, const char* names,
                                             cl_int* status) {
    const char* source = "kernel void idle() {}";
    return clCreateProgramWithSource(context, 1, &source, NULL, status);
}
