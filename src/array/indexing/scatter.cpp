#include "array/indexing/scatter.hpp"

#include <algorithm>

#include "array/core/placement.hpp"
#include "array/device/handwritten.hpp"
#include "array/indexing/scatter.cl.hpp"
#include "array/indexing/write.hpp"

namespace pinion {
namespace {

void scatter_on_host(const Array& target, const Array& offsets, const Array& values) {
    const Array dense_offsets = dense_on_host(offsets);
    const Array dense_values = dense_on_host(values);
    const auto* offset = dense_offsets.host_data<std::int64_t>();
    const std::byte* from = dense_values.host_bytes();
    std::byte* const to = target.writable_host_bytes();
    const std::size_t size = size_of(target.type());
    const std::size_t step = values.size() == 1 ? 0 : size;
    for (std::int64_t i = 0; i < dense_offsets.size(); ++i, from += step) {
        std::memcpy(to + static_cast<std::size_t>(offset[i]) * size, from, size);
    }
}

void scatter_on_device(Device& device, const Array& target, const Array& offsets,
                       const Array& values, bool may_repeat) {
    Defines defines;
    defines.add("T", bits_name(target.type()));
    const auto run = [&](std::string_view name, std::size_t count,
                         std::initializer_list<KernelArg> arguments) {
        device.launch(device.kernel(scatter_cl, name, defines),
                      Range::covering(count, device.group_size(256)), arguments);
    };
    const Array dense_offsets = dense_on_device(offsets, device);
    const Array dense_values = dense_on_device(values, device);
    const KernelArg places = dense_offsets.input(device);
    const KernelArg from = dense_values.input(device);
    const auto total = static_cast<cl_ulong>(offsets.size());
    if (!may_repeat || values.size() == 1) {
        const cl_ulong stride = values.size() == 1 ? 0 : 1;
        run("scatter", total, {target.writable_buffer(device), places, from, stride, total});
        return;
    }
    constexpr cl_ulong most_voters = cl_ulong{1} << 29;
    const auto elements = static_cast<cl_ulong>(target.size());
    const cl_ulong seats = std::min(elements, 2 * std::min(total, most_voters));
    const cl_uint is_direct = seats == elements ? 1 : 0;
    const cl_uint vacant = 0;
    const Block writers = device.allocate(seats * sizeof(cl_uint));
    for (cl_ulong first = 0; first < total; first += most_voters) {
        const auto count = static_cast<cl_uint>(std::min(total - first, most_voters));
        device.fill(writers.buffer(), 0, seats * sizeof(cl_uint), &vacant, sizeof(vacant));
        run("vote", count, {writers.buffer(), seats, is_direct, places, first, count});
        run("scatter_elected", seats,
            {target.writable_buffer(device), writers.buffer(), seats, places, from, first});
    }
}

}  // namespace

void scatter(const Array& target, const Array& offsets, const Array& values, bool may_repeat) {
    if (offsets.size() == 0) {
        return;
    }
    if (Device* device = device_for_store(target, offsets.size(), values)) {
        scatter_on_device(*device, target, offsets, values, may_repeat);
    } else {
        scatter_on_host(target, offsets, values);
    }
}

}  // namespace pinion
