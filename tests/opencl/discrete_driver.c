// Preloaded, this makes the real driver claim memory of its own, as a GPU has. It prints whether
// each transfer's host bytes are pinned, that is, mapped from a buffer of the transfer's context.

#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

enum { most_mappings = 64 };

static struct {
    cl_context context;
    const void* start;
} mappings[most_mappings];
static int mapping_count;

static cl_context context_of(cl_mem buffer) {
    cl_context context = NULL;
    clGetMemObjectInfo(buffer, CL_MEM_CONTEXT, sizeof(context), &context, NULL);
    return context;
}

static void say(const char* word) {
    puts(word);
    fflush(stdout);
}

static void report(cl_mem buffer, const void* host) {
    for (int i = 0; i < mapping_count; ++i) {
        if (mappings[i].start == host && mappings[i].context == context_of(buffer)) {
            say("pinned");
            return;
        }
    }
    say("pageable");
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info key, size_t size, void* value,
                       size_t* needed) {
    const cl_int status = REAL(clGetDeviceInfo)(device, key, size, value, needed);
    if (status == CL_SUCCESS && value != NULL && key == CL_DEVICE_HOST_UNIFIED_MEMORY) {
        *(cl_bool*)value = CL_FALSE;
    }
    return status;
}

void* clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                         size_t offset, size_t size, cl_uint count, const cl_event* waits,
                         cl_event* event, cl_int* status) {
    void* start = REAL(clEnqueueMapBuffer)(queue, buffer, blocks, flags, offset, size, count, waits,
                                           event, status);
    if (mapping_count < most_mappings) {
        mappings[mapping_count].context = context_of(buffer);
        mappings[mapping_count++].start = start;
    }
    return start;
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem buffer, void* start, cl_uint count,
                               const cl_event* waits, cl_event* event) {
    for (int i = 0; i < mapping_count; ++i) {
        if (mappings[i].start == start) {
            mappings[i].start = NULL;
        }
    }
    say("unpinned");
    return REAL(clEnqueueUnmapMemObject)(queue, buffer, start, count, waits, event);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                           size_t size, void* host, cl_uint count, const cl_event* waits,
                           cl_event* event) {
    report(buffer, host);
    return REAL(clEnqueueReadBuffer)(queue, buffer, blocks, offset, size, host, count, waits,
                                     event);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                            size_t size, const void* host, cl_uint count, const cl_event* waits,
                            cl_event* event) {
    report(buffer, host);
    return REAL(clEnqueueWriteBuffer)(queue, buffer, blocks, offset, size, host, count, waits,
                                      event);
}
