// Preloaded, this records each launch on Oclgrind in the folder $PINION_TEST_LAUNCHES: the
// program's source, in a file named by its hash, and a line "file.cl:kernel name" in log.txt.

#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

static int is_on_oclgrind(cl_command_queue queue) {
    cl_device_id device = NULL;
    char name[256] = "";
    clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL);
    clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof(name), name, NULL);
    return strstr(name, "Oclgrind") != NULL;
}

static char* source_of(cl_kernel kernel) {
    cl_program program = NULL;
    size_t size = 0;
    clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL);
    clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &size);
    char* const source = calloc(size + 1, 1);
    clGetProgramInfo(program, CL_PROGRAM_SOURCE, size, source, NULL);
    return source;
}

static void write_file(const char* name, const char* mode, const char* text) {
    char path[PATH_MAX];
    snprintf(path, sizeof(path), "%s/%s", getenv("PINION_TEST_LAUNCHES"), name);
    FILE* const file = fopen(path, mode);
    if (file != NULL) {
        fputs(text, file);
        fclose(file);
    }
}

static void record(cl_kernel kernel) {
    char* const source = source_of(kernel);
    char saved[32];
    snprintf(saved, sizeof(saved), "%016" PRIx64 ".cl", XXH3_64bits(source, strlen(source)));
    write_file(saved, "wx", source);

    // Pinion puts a line directive between its definitions and the kernel's file.
    const char* const directive = strstr(source, "#line 1 ");
    char file[256] = "generated";
    if (directive != NULL) {
        sscanf(directive, "#line 1 \"%255[^\"]", file);
    }
    char name[256] = "";
    clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof(name), name, NULL);
    char line[sizeof(file) + sizeof(name) + sizeof(saved) + 1];
    snprintf(line, sizeof(line), "%s:%s %s\n", file, name, saved);
    write_file("log.txt", "a", line);
    free(source);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* global, const size_t* local,
                              cl_uint wait_count, const cl_event* waits, cl_event* event) {
    if (is_on_oclgrind(queue)) {
        record(kernel);
    }
    return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, local,
                                        wait_count, waits, event);
}
