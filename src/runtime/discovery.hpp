#pragma once

// Finding and choosing devices. These are the first calls to touch a driver.

#include <string>
#include <string_view>
#include <vector>

#include "runtime/drivers.hpp"
#include "runtime/opencl.hpp"

namespace pinion {

/// What Pinion needs to know about a device.
struct DeviceInfo {
    cl_platform_id platform = nullptr;
    cl_device_id id = nullptr;
    cl_device_type type = 0;
    std::string name;
    std::string vendor;
    std::string version;
    std::string driver_version;
    std::string platform_name;
    std::string platform_version;
    std::string extensions;
    std::size_t compute_units = 0;
    std::size_t clock_mhz = 0;
    std::size_t memory = 0;
    std::size_t max_allocation = 0;
    std::size_t local_memory = 0;
    std::size_t max_group_size = 0;
    /// The bytes in one of the device's own vector registers.
    std::size_t vector_bytes = 0;
    /// What it lacks that Pinion's kernels need; empty if nothing.
    std::string_view lack;
    bool has_float64 = false;
    bool shares_host_memory = false;
    bool rounds_float32_division = false;

    /// Whether kernels should use the schedules for a CPU: few, long, vectorised work-items.
    bool prefers_cpu_schedule = false;
    DriverTraits driver;

    bool is_usable() const { return lack.empty(); }
    /// Whether both the device and its platform are of that version of OpenCL, or a later one.
    bool has_version(int major, int minor) const;
    bool has_extension(std::string_view extension) const;
    /// "gpu", "cpu", "accelerator" or "custom".
    std::string_view type_name() const;
};

/// Empty when no driver is installed.
const std::vector<cl_platform_id>& all_platforms();

/// Empty when the platform has none of that type.
std::vector<cl_device_id> list_devices(cl_platform_id platform, cl_device_type type);

DeviceInfo describe_device(cl_device_id device);

/// Every device of every platform, in the drivers' order.
const std::vector<DeviceInfo>& all_devices();

/// The best GPU, else the best other device; null when there is none.
const DeviceInfo* best_device();

/// The device that `which` names: an index from 0, "gpu", "cpu", or part of a name.
const DeviceInfo& find_device(std::string_view which);

/// The error for work that needs a device on a machine that has none.
Error no_device_error();

/// For each driver that is installed but gives no device, a newline and the reason.
std::string describe_failed_drivers();

}  // namespace pinion
