#include "array/device/handwritten.hpp"

// After the runtime's headers, which set the version of OpenCL.
#include <CL/cl_ext.h>

namespace pinion {

std::int64_t tile_group_size(const Device& device) {
    return device.is_cpu() ? 1 : static_cast<std::int64_t>(device.group_size(256));
}

Range group_range(std::int64_t groups, std::int64_t group_size) {
    return Range::groups(static_cast<std::size_t>(groups), static_cast<std::size_t>(group_size));
}

std::string_view bits_name(DType type) {
    return size_of(type) == 16 ? "ulong2" : opencl_name(integer_type(size_of(type), false));
}

void clear_on_device(const Array& array, Device& device) {
    const std::array<std::byte, 16> zero{};
    device.fill(array.writable_buffer(device), 0, array.bytes(), zero.data(),
                size_of(array.type()));
}

bool runs_ptx(const Device& device) {
    return device.info().driver.runs_ptx;
}

bool runs_hopper_ptx(const Device& device) {
    constexpr cl_uint hopper = 9;
    return runs_ptx(device) && query<cl_uint>("clGetDeviceInfo", clGetDeviceInfo, device.info().id,
                                              CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) >= hopper;
}

bool is_pocl(const Device& device) {
    return device.info().platform_name == "Portable Computing Language";
}

}  // namespace pinion
