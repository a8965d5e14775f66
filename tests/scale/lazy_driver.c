// Preloaded, this makes the real driver allocate as NVIDIA's does: creating a buffer always
// succeeds, and the first command that uses it fails if memory has run out. There are as many bytes
// as the variable LAZY_MEMORY says. It prints "refused" at each failure.

#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

enum { most_buffers = 256, most_arguments = 128 };

typedef struct {
    cl_mem handle;
    size_t size;
    int is_allocated;
    int extra_references;
} Buffer;

static Buffer buffers[most_buffers];
static size_t bytes_allocated;

// The arguments that were set last, which are those of the next launch.
static cl_mem arguments[most_arguments];
static cl_uint argument_count;

static Buffer* find(cl_mem handle) {
    for (int i = 0; i < most_buffers; ++i) {
        if (buffers[i].handle == handle) {
            return &buffers[i];
        }
    }
    return NULL;
}

static int is_refused(cl_mem handle) {
    Buffer* buffer = handle != NULL ? find(handle) : NULL;
    if (buffer == NULL || buffer->is_allocated) {
        return 0;
    }
    if (bytes_allocated + buffer->size > strtoull(getenv("LAZY_MEMORY"), NULL, 10)) {
        puts("refused");
        fflush(stdout);
        return 1;
    }
    buffer->is_allocated = 1;
    bytes_allocated += buffer->size;
    return 0;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host,
                      cl_int* status) {
    cl_mem handle = REAL(clCreateBuffer)(context, flags, size, host, status);
    *find(NULL) = (Buffer){handle, size, 0, 0};
    return handle;
}

cl_int clRetainMemObject(cl_mem handle) {
    Buffer* buffer = find(handle);
    if (buffer != NULL) {
        ++buffer->extra_references;
    }
    return REAL(clRetainMemObject)(handle);
}

cl_int clReleaseMemObject(cl_mem handle) {
    Buffer* buffer = find(handle);
    if (buffer != NULL && buffer->extra_references-- == 0) {
        bytes_allocated -= buffer->is_allocated ? buffer->size : 0;
        buffer->handle = NULL;
    }
    return REAL(clReleaseMemObject)(handle);
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
    arguments[index] = value != NULL && size == sizeof(cl_mem) ? *(const cl_mem*)value : NULL;
    argument_count = index + 1;
    return REAL(clSetKernelArg)(kernel, index, size, value);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* global, const size_t* local,
                              cl_uint count, const cl_event* waits, cl_event* event) {
    for (cl_uint i = 0; i < argument_count; ++i) {
        if (is_refused(arguments[i])) {
            return CL_MEM_OBJECT_ALLOCATION_FAILURE;
        }
    }
    return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, local, count,
                                        waits, event);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                            size_t size, const void* host, cl_uint count, const cl_event* waits,
                            cl_event* event) {
    if (is_refused(buffer)) {
        return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    }
    return REAL(clEnqueueWriteBuffer)(queue, buffer, blocks, offset, size, host, count, waits,
                                      event);
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void* pattern,
                           size_t pattern_size, size_t offset, size_t size, cl_uint count,
                           const cl_event* waits, cl_event* event) {
    if (is_refused(buffer)) {
        return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    }
    return REAL(clEnqueueFillBuffer)(queue, buffer, pattern, pattern_size, offset, size, count,
                                     waits, event);
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                           size_t to_offset, size_t size, cl_uint count, const cl_event* waits,
                           cl_event* event) {
    if (is_refused(from) || is_refused(to)) {
        return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    }
    return REAL(clEnqueueCopyBuffer)(queue, from, to, from_offset, to_offset, size, count, waits,
                                     event);
}
