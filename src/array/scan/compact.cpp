#include "array/scan/compact.hpp"

#include <algorithm>
#include <cstring>

#include "array/core/placement.hpp"
#include "array/device/handwritten.hpp"
#include "array/operations/elementwise.hpp"
#include "array/scan/accumulation.hpp"
#include "array/scan/compact.cl.hpp"
#include "array/scan/device_scan.hpp"
#include "array/shape/views.hpp"
#include "base/arithmetic.hpp"

namespace pinion {
namespace {

// In this file, a null `source` stands for the positions themselves.
DType selected_type(const Array* source) {
    return source != nullptr ? source->type() : DType::int64;
}

Array select_on_host(const Array* source, const Array& mask) {
    const Array dense_mask = dense_on_host(mask);
    const auto* const flags = dense_mask.host_data<std::uint8_t>();
    const std::int64_t size = mask.size();
    Array result(selected_type(source), {size - std::count(flags, flags + size, 0)});
    std::byte* out = result.writable_host_bytes();
    if (result.size() == 0) {
        return result;
    }

    const Array elements = source != nullptr ? dense_on_host(*source) : dense_mask;
    const std::byte* const in = elements.host_bytes();
    const std::size_t bytes = size_of(result.type());
    for (std::int64_t i = 0; i < size; ++i) {
        if (flags[i] != 0) {
            const void* const element = in + static_cast<std::size_t>(i) * size_of(elements.type());
            std::memcpy(out, source != nullptr ? element : &i, bytes);
            out += bytes;
        }
    }
    return result;
}

Array select_on_device(Device& device, const Array* source, const Array& mask) {
    const std::int64_t group = tile_group_size(device);
    const std::int64_t run = group == 1 ? 16384 : 32;
    const std::int64_t tiles = divide_up(mask.size(), group * run);
    const Range range = group_range(tiles, group);
    Defines defines = group_scan_defines(Accumulation::sum, DType::uint32, group);
    defines.add("RUN", run);

    const Array flags = dense_on_device(mask, device);
    const Array counts(DType::uint32, {tiles});
    device.launch(device.kernel(compact_cl, "count_selected", defines), range,
                  {counts.output(device), flags.input(device), mask.size()});
    const Array ends = scan_on_device(device, Accumulation::sum, counts, {.length = tiles});

    Array result(selected_type(source), {layer(ends, 0, tiles - 1).item().as<std::int64_t>()});
    if (result.size() == 0) {
        result.writable_host_bytes();
        return result;
    }
    const Array elements = source != nullptr ? dense_on_device(*source, device) : flags;
    if (source != nullptr) {
        defines.add("ELEMENT", bits_name(source->type()));
    }
    device.launch(device.kernel(compact_cl, "pack_selected", defines), range,
                  {result.output(device), KernelArg(elements.buffer(device), result.bytes()),
                   flags.input(device), ends.input(device), mask.size()});
    return result;
}

Array select(const Array* source, const Array& mask) {
    const Array flags = cast(mask, DType::boolean);
    Device* const device = choose_device(mask.size(), selected_type(source),
                                         {&flags, source != nullptr ? source : &flags});
    if (device == nullptr) {
        return select_on_host(source, flags);
    }
    return with_fitting_groups([&] { return select_on_device(*device, source, flags); });
}

}  // namespace

Array find_nonzero(const Array& mask) {
    return select(nullptr, mask);
}

Array compress(const Array& array, const Array& mask) {
    return select(&array, mask);
}

}  // namespace pinion
