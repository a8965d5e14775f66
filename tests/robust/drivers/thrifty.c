// Preloaded, this builds each source once in a context, and hands out that program again. A sweep
// starts afresh thousands of times, and even from its cache the real driver builds slowly.

#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

static struct Entry {
    cl_context context;
    char* source;
    cl_program program;
    int is_built;
    struct Entry* next;
} * entries;

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** sources,
                                     const size_t* lengths, cl_int* status) {
    char* source = lengths != NULL ? strndup(sources[0], lengths[0]) : strdup(sources[0]);
    struct Entry* entry = entries;
    while (entry != NULL && (entry->context != context || strcmp(entry->source, source) != 0)) {
        entry = entry->next;
    }
    if (entry == NULL) {
        cl_program made = REAL(clCreateProgramWithSource)(context, count, sources, lengths, status);
        entry = malloc(sizeof(*entry));
        *entry = (struct Entry){context, source, made, 0, entries};
        entries = entry;
    } else {
        free(source);
    }
    *status = clRetainProgram(entry->program);
    return entry->program;
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices,
                      const char* options, void (*notify)(cl_program, void*), void* data) {
    struct Entry* entry = entries;
    while (entry != NULL && entry->program != program) {
        entry = entry->next;
    }
    if (entry != NULL && entry->is_built) {
        return CL_SUCCESS;
    }
    const cl_int status = REAL(clBuildProgram)(program, count, devices, options, notify, data);
    if (entry != NULL) {
        entry->is_built = status == CL_SUCCESS;
    }
    return status;
}
