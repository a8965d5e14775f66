#pragma once

// A device's pool, how much of its memory is left, and what happens when none is.

#include "runtime/device.hpp"

namespace pinion {

/// The pool that a device keeps for its arrays.
Ref<Pool> make_device_pool(Device& device);

/// Gives all of the pool's memory back to the driver, whether arrays hold it or not.
void release_device_memory(Device& device) noexcept;

/// The bytes that this thread's arrays may still take on the device, within the memory limit.
/// OpenCL does not tell what other threads and processes hold, so an allocation may yet fail.
std::size_t free_memory(Device& device);

/// Waits for this thread's devices, and releases all the memory that nothing uses.
void empty_pools();

/// Makes a driver call, and if the device is out of memory, empties the pools and makes it once
/// more. NVIDIA's driver allocates a buffer when it is first used, so any call may be the one.
template <class Call>
cl_int retry_with_empty_pools(const Call& call) {
    const cl_int status = call();
    if (status != CL_MEM_OBJECT_ALLOCATION_FAILURE) {
        return status;
    }
    empty_pools();
    return call();
}

/// As `check`, but running out of memory is `PINION MEMORY`, as it is when a pool finds out.
void check_on(Device& device, cl_int status, std::string_view call);

}  // namespace pinion
