#pragma once

// The sizes of a launch that a script asks for, and why a device may refuse them.

#include "runtime/discovery.hpp"
#include "runtime/kernel.hpp"
#include "tcl/opencl/words.hpp"

namespace pinion::tcl::opencl {

inline constexpr std::string_view launch_call = "clEnqueueNDRangeKernel";

/// A local size that is null, empty or all zeros is left to the driver.
Range range_of(const Sizes& global, Tcl_Obj* local);

/// Throws if the range's groups do not tile it, or are too large for the kernel on the device.
void check_groups(const Range& range, cl_kernel kernel, const DeviceInfo& device);

/// Throws if the range may have more groups than drivers can count. PoCL would end the process.
void check_group_count(const Range& range);

/// Throws if the device lacks that much local memory. PoCL would end the process.
void check_local_memory(std::size_t bytes, const DeviceInfo& device);

}  // namespace pinion::tcl::opencl
