#include "array/scan/support.hpp"

#include "array/elementwise.hpp"
#include "array/scan/combine.cl.hpp"
#include "array/scan/group_scan.cl.hpp"
#include "array/views.hpp"
#include "base/error.hpp"

namespace pinion {

Lines Lines::along(const Shape& shape, std::size_t axis) {
    Lines lines{.length = shape[axis]};
    for (std::size_t other = 0; other < shape.size(); ++other) {
        if (other != axis) {
            (other < axis ? lines.outer : lines.inner) *= shape[other];
        }
    }
    return lines;
}

Array as_vector(const Array& array, std::string_view what) {
    if (without_ones(array.shape()).size() > 1) {
        throw Error({"VALUE", "SHAPE"}, "{} must be a vector, but has shape {}", what,
                    describe(array.shape()));
    }
    return flat(array);
}

Array elements_at(const Array& vector, const Array& indices) {
    const std::int64_t stride = vector.strides()[0];
    return gather(vector, stride == 1 ? indices : indices * stride);
}

std::int64_t tile_group_size(const Device& device) {
    return device.is_cpu() ? 1 : static_cast<std::int64_t>(device.group_size(256));
}

Range group_range(std::int64_t groups, std::int64_t group_size) {
    return Range::groups(static_cast<std::size_t>(groups), static_cast<std::size_t>(group_size));
}

std::string_view bits_name(DType type) {
    return size_of(type) == 16 ? "ulong2" : opencl_name(integer_type(size_of(type), false));
}

Defines combine_defines(Accumulation accumulation, DType type) {
    Defines defines;
    defines.add("T", is_exact(type) ? bits_name(type) : opencl_name(type))
        .add("IS_PRODUCT", accumulation == Accumulation::product ? 1 : 0)
        .add("IS_COMPLEX", is_complex(type) ? 1 : 0)
        .add(combine_cl);
    return defines;
}

Defines group_scan_defines(Accumulation accumulation, DType type, std::int64_t group_size) {
    Defines defines = combine_defines(accumulation, type);
    defines.add("GROUP", group_size).add(group_scan_cl);
    return defines;
}

bool runs_ptx(const Device& device) {
    return device.info().platform_name == "NVIDIA CUDA";
}

void clear_on_device(const Array& array, Device& device) {
    const std::array<std::byte, 16> zero{};
    device.fill(array.writable_buffer(device), 0, array.bytes(), zero.data(),
                size_of(array.type()));
}

}  // namespace pinion
