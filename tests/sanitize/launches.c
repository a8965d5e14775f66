// Preloaded, this appends "file.cl:kernel" to $PINION_TEST_LAUNCHES for each launch on Oclgrind.

#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

static char* source_of(cl_kernel kernel) {
    cl_program program = NULL;
    size_t size = 0;
    clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL);
    clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &size);
    char* const source = calloc(size + 1, 1);
    clGetProgramInfo(program, CL_PROGRAM_SOURCE, size, source, NULL);
    return source;
}

// Pinion puts a line directive between its definitions and the kernel's file.
static void record(cl_kernel kernel) {
    char* const source = source_of(kernel);
    const char* const directive = strstr(source, "#line 1 ");
    char file[256];
    char name[256];
    if (directive != NULL && sscanf(directive, "#line 1 \"%255[^\"]", file) == 1 &&
        clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof(name), name, NULL) == CL_SUCCESS) {
        FILE* const log = fopen(getenv("PINION_TEST_LAUNCHES"), "a");
        fprintf(log, "%s:%s\n", file, name);
        fclose(log);
    }
    free(source);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* global, const size_t* local,
                              cl_uint wait_count, const cl_event* waits, cl_event* event) {
    if (getenv("OCLGRIND_DATA_RACES") != NULL) {
        record(kernel);
    }
    return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, local,
                                        wait_count, waits, event);
}
