#include "runtime/opencl.hpp"

#include <CL/cl_ext.h>
#include <CL/cl_gl.h>

#include <algorithm>
#include <array>

namespace pinion {
namespace {

constexpr std::array<cl_int, 3> shortages{CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_OUT_OF_RESOURCES,
                                          CL_OUT_OF_HOST_MEMORY};

}  // namespace

std::string status_name(cl_int status) {
#define PINION_STATUS(name) \
    case CL_##name:         \
        return #name
    switch (status) {
        PINION_STATUS(SUCCESS);
        PINION_STATUS(DEVICE_NOT_FOUND);
        PINION_STATUS(DEVICE_NOT_AVAILABLE);
        PINION_STATUS(COMPILER_NOT_AVAILABLE);
        PINION_STATUS(MEM_OBJECT_ALLOCATION_FAILURE);
        PINION_STATUS(OUT_OF_RESOURCES);
        PINION_STATUS(OUT_OF_HOST_MEMORY);
        PINION_STATUS(PROFILING_INFO_NOT_AVAILABLE);
        PINION_STATUS(MEM_COPY_OVERLAP);
        PINION_STATUS(IMAGE_FORMAT_MISMATCH);
        PINION_STATUS(IMAGE_FORMAT_NOT_SUPPORTED);
        PINION_STATUS(BUILD_PROGRAM_FAILURE);
        PINION_STATUS(MAP_FAILURE);
        PINION_STATUS(MISALIGNED_SUB_BUFFER_OFFSET);
        PINION_STATUS(EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        PINION_STATUS(COMPILE_PROGRAM_FAILURE);
        PINION_STATUS(LINKER_NOT_AVAILABLE);
        PINION_STATUS(LINK_PROGRAM_FAILURE);
        PINION_STATUS(DEVICE_PARTITION_FAILED);
        PINION_STATUS(KERNEL_ARG_INFO_NOT_AVAILABLE);
        PINION_STATUS(INVALID_VALUE);
        PINION_STATUS(INVALID_DEVICE_TYPE);
        PINION_STATUS(INVALID_PLATFORM);
        PINION_STATUS(INVALID_DEVICE);
        PINION_STATUS(INVALID_CONTEXT);
        PINION_STATUS(INVALID_QUEUE_PROPERTIES);
        PINION_STATUS(INVALID_COMMAND_QUEUE);
        PINION_STATUS(INVALID_HOST_PTR);
        PINION_STATUS(INVALID_MEM_OBJECT);
        PINION_STATUS(INVALID_IMAGE_FORMAT_DESCRIPTOR);
        PINION_STATUS(INVALID_IMAGE_SIZE);
        PINION_STATUS(INVALID_SAMPLER);
        PINION_STATUS(INVALID_BINARY);
        PINION_STATUS(INVALID_BUILD_OPTIONS);
        PINION_STATUS(INVALID_PROGRAM);
        PINION_STATUS(INVALID_PROGRAM_EXECUTABLE);
        PINION_STATUS(INVALID_KERNEL_NAME);
        PINION_STATUS(INVALID_KERNEL_DEFINITION);
        PINION_STATUS(INVALID_KERNEL);
        PINION_STATUS(INVALID_ARG_INDEX);
        PINION_STATUS(INVALID_ARG_VALUE);
        PINION_STATUS(INVALID_ARG_SIZE);
        PINION_STATUS(INVALID_KERNEL_ARGS);
        PINION_STATUS(INVALID_WORK_DIMENSION);
        PINION_STATUS(INVALID_WORK_GROUP_SIZE);
        PINION_STATUS(INVALID_WORK_ITEM_SIZE);
        PINION_STATUS(INVALID_GLOBAL_OFFSET);
        PINION_STATUS(INVALID_EVENT_WAIT_LIST);
        PINION_STATUS(INVALID_EVENT);
        PINION_STATUS(INVALID_OPERATION);
        PINION_STATUS(INVALID_GL_OBJECT);
        PINION_STATUS(INVALID_BUFFER_SIZE);
        PINION_STATUS(INVALID_MIP_LEVEL);
        PINION_STATUS(INVALID_GLOBAL_WORK_SIZE);
        PINION_STATUS(INVALID_PROPERTY);
        PINION_STATUS(INVALID_IMAGE_DESCRIPTOR);
        PINION_STATUS(INVALID_COMPILER_OPTIONS);
        PINION_STATUS(INVALID_LINKER_OPTIONS);
        PINION_STATUS(INVALID_DEVICE_PARTITION_COUNT);
        PINION_STATUS(INVALID_PIPE_SIZE);
        PINION_STATUS(INVALID_DEVICE_QUEUE);
        PINION_STATUS(INVALID_SPEC_ID);
        PINION_STATUS(MAX_SIZE_RESTRICTION_EXCEEDED);
        PINION_STATUS(INVALID_GL_SHAREGROUP_REFERENCE_KHR);
        PINION_STATUS(PLATFORM_NOT_FOUND_KHR);
        default:
            return fmt::format("ERROR_{}", -static_cast<long long>(status));
    }
#undef PINION_STATUS
}

Error driver_error(cl_int status, std::string_view call, std::string_view detail) {
    const std::string name = status_name(status);
    const std::string message = detail.empty()
                                    ? fmt::format("{} failed: CL_{}", call, name)
                                    : fmt::format("{} failed: {} (CL_{})", call, detail, name);
    return Error::with_code({"OPENCL", name, std::string(call)}, message);
}

bool is_shortage(cl_int status) {
    return std::find(shortages.begin(), shortages.end(), status) != shortages.end();
}

bool is_shortage(const Error& error) {
    return error.code()[0] == "OPENCL" &&
           std::any_of(shortages.begin(), shortages.end(),
                       [&](cl_int status) { return error.code()[1] == status_name(status); });
}

void check_not_forked() {
    if (in_forked_child()) {
        throw Error({"DEVICE", "FORKED"},
                    "OpenCL cannot be used in a process forked after the driver started: "
                    "fork first, or start a new process with exec");
    }
}

// Nothing may wait for an event, or poll it, before its queue is flushed.
Handle<cl_event> mark_queue(cl_command_queue queue) {
    Handle<cl_event> event;
    check(clEnqueueMarkerWithWaitList(queue, 0, nullptr, event.receive()),
          "clEnqueueMarkerWithWaitList");
    check(clFlush(queue), "clFlush");
    return event;
}

}  // namespace pinion
