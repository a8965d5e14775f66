// Preloaded, this makes the real driver behave as a plainer one does: it is OpenCL 1.2, has no
// float64, and knows nothing of the parameters of a program that was made from a binary.

#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <string.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

static void overwrite(char* text, const char* old, const char* new) {
    char* found = strstr(text, old);
    if (found != NULL) {
        memcpy(found, new, strlen(new));
    }
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info key, size_t size, void* value,
                       size_t* needed) {
    const cl_int status = REAL(clGetDeviceInfo)(device, key, size, value, needed);
    if (status == CL_SUCCESS && value != NULL && key == CL_DEVICE_EXTENSIONS) {
        overwrite(value, "cl_khr_fp64", "           ");
    }
    if (status == CL_SUCCESS && value != NULL && key == CL_DEVICE_VERSION) {
        overwrite(value, "OpenCL ", "OpenCL 1.2");
    }
    return status;
}

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint index, cl_kernel_arg_info key, size_t size,
                          void* value, size_t* needed) {
    cl_program program = NULL;
    size_t source_size = 0;
    clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(program), &program, NULL);
    clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &source_size);
    if (source_size <= 1) {
        return CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
    }
    return REAL(clGetKernelArgInfo)(kernel, index, key, size, value, needed);
}
