#include "array/fft/fft.hpp"

#include "array/core/placement.hpp"
#include "array/fft/direct.cl.hpp"
#include "array/fft/host.hpp"
#include "array/fft/vkfft.hpp"
#include "array/operations/elementwise.hpp"
#include "array/shape/create.hpp"
#include "array/shape/views.hpp"
#include "runtime/settings.hpp"

namespace pinion {
namespace {

// VkFFT builds kernels for each shape, which takes seconds. Up to this many terms, summing by the
// definition takes about as long as a launch, with one kernel for all shapes.
constexpr std::int64_t most_direct_terms = std::int64_t{1} << 17;

// A CPU's driver builds longest, and then beats the host by least: by milliseconds, for arrays up
// to this many times the host limit.
constexpr std::int64_t cpu_host_factor = 64;

bool repays_plan(const Device& device, const Array& rows) {
    const bool is_cpu = (device.info().type & CL_DEVICE_TYPE_CPU) != 0;
    return !is_cpu || rows.size() / cpu_host_factor >= settings().host_limit;
}

Array direct_transform(Device& device, const Array& rows, Direction direction) {
    const std::int64_t length = rows.shape().back();
    const Array roots = roots_of_unity(length, rows.type(), direction);
    Array result(rows.type(), rows.shape());
    const Kernel& kernel =
        device.kernel(direct_cl, "direct_transform", Defines().add("T", opencl_name(rows.type())));
    device.launch(kernel,
                  Range::covering(static_cast<std::size_t>(rows.size()), device.group_size(64)),
                  {result.output(device), rows.input(device), roots.input(device),
                   static_cast<cl_uint>(length), static_cast<cl_uint>(rows.size())});
    return result;
}

/// Transforms a complex array along its last axis.
Array transform_rows(const Array& rows, Direction direction) {
    if (Device* device = choose_device(rows, HostCost{100})) {
        if (rows.size() <= most_direct_terms / rows.shape().back()) {
            return direct_transform(*device, dense_on_device(rows, *device), direction);
        }
        if (suits_vkfft(*device) && repays_plan(*device, rows)) {
            return vkfft_transform(*device, dense_on_device(rows, *device), direction);
        }
    }
    return host_transform(dense_on_host(rows), direction);
}

}  // namespace

Array fourier_transform(const Array& array, const Axes& axes, Direction direction) {
    const Axes resolved = resolve_axes(axes, array.rank());
    const DType type = complex_type(array.type());
    if (array.size() == 0) {
        return full(Scalar(type), array.shape()).with_channels_of(array);
    }
    // The last axis goes first, because it usually needs no copy.
    const std::size_t last = array.rank() - 1;
    Array result = array;
    for (std::size_t i = resolved.size(); i-- > 0;) {
        const auto axis = static_cast<std::size_t>(resolved[i]);
        if (array.extent(axis) > 1) {
            const Array rows = cast(swap_axes(result, axis, last), type);
            result = swap_axes(transform_rows(rows, direction), axis, last);
        }
    }
    return cast(result, type).with_channels_of(array);
}

}  // namespace pinion
