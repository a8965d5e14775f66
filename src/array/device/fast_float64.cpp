#include "array/device/fast_float64.hpp"

// After the runtime's headers, which set the version of OpenCL.
#include <CL/cl_ext.h>

namespace pinion {

bool has_fast_float64(const Device& device) {
    const DeviceInfo& info = device.info();
    if (!info.has_float64 || !info.driver.runs_ptx) {
        return info.has_float64 && (info.type & CL_DEVICE_TYPE_CPU) != 0;
    }
    // NVIDIA's chips for data centres, from the P100 to the B200.
    const auto capability = [&](cl_device_info part) {
        return query<cl_uint>("clGetDeviceInfo", clGetDeviceInfo, info.id, part);
    };
    const cl_uint major = capability(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV);
    return major >= 6 && major <= 10 && capability(CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV) == 0;
}

}  // namespace pinion
