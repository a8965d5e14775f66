#pragma once

// Building programs, by way of the cache on disk.

#include <span>
#include <string>

#include "runtime/discovery.hpp"

namespace pinion {

std::string build_log(cl_program program, cl_device_id device);

/// As `check`, for a call that runs the compiler. A failure's message holds the devices' logs.
void check_build(cl_int status, std::string_view call, cl_program program,
                 std::span<const cl_device_id> devices);

/// The driver's binary of a program for one of the devices that it is `built_for`.
std::string program_binary(cl_program program, cl_device_id device,
                           std::span<const cl_device_id> built_for);

/// Builds `source`, or loads it from the cache.
Handle<cl_program> build_program(cl_context context, const DeviceInfo& device,
                                 const std::string& source, const std::string& options);

}  // namespace pinion
