#include "array/sort/sort.hpp"

#include <algorithm>
#include <cstring>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/scan/compact.hpp"
#include "array/shape/views.hpp"
#include "array/sort/device_sort.hpp"
#include "array/sort/key.hpp"

namespace pinion {
namespace {

Array sort_on_host(const Array& input, SortResult wanted) {
    const std::vector<std::uint64_t> keys = keys_on_host(input);
    const auto length = static_cast<std::size_t>(input.shape().back());
    Array result(wanted == SortResult::positions ? DType::int64 : input.type(), input.shape());
    const std::size_t bytes = size_of(result.type());
    const std::byte* const in = input.host_bytes();
    std::byte* out = result.writable_host_bytes();

    // Ties go by position, which makes any sort stable.
    std::vector<std::pair<std::uint64_t, std::uint64_t>> row(keys.empty() ? 0 : length);
    for (std::size_t start = 0; start < keys.size(); start += length) {
        for (std::size_t column = 0; column < length; ++column) {
            row[column] = {keys[start + column], column};
        }
        std::sort(row.begin(), row.end());
        for (const auto& [key, column] : row) {
            if (wanted == SortResult::positions) {
                std::memcpy(out, &column, bytes);
            } else {
                std::memcpy(out, in + (start + column) * bytes, bytes);
            }
            out += bytes;
        }
    }
    return result;
}

Array sort_along(const Array& array, std::int64_t axis, SortResult wanted) {
    require_order(array.type(), "sort");
    const std::size_t along = resolve_axis(axis, array.rank());
    const std::size_t last = array.rank() - 1;
    const Array rows = swap_axes(array, along, last);
    const Array sorted = sort_rows(device_for_sorting(rows), rows, wanted);
    return swap_axes(sorted, along, last).with_channels_of(array);
}

}  // namespace

Device* device_for_sorting(const Array& array) {
    return choose_device(array, HostCost{100});
}

Array sort_rows(Device* device, const Array& rows, SortResult wanted) {
    return device != nullptr ? sort_on_device(*device, dense_on_device(rows, *device), wanted)
                             : sort_on_host(dense_on_host(rows), wanted);
}

Array sort(const Array& array, std::int64_t axis) {
    return sort_along(array, axis, SortResult::elements);
}

Array argsort(const Array& array, std::int64_t axis) {
    return sort_along(array, axis, SortResult::positions);
}

Array unique(const Array& array) {
    Array sorted = sort(flat(array), 0).with_channels(false);
    if (sorted.size() < 2) {
        return sorted;
    }
    const Array position = positions(sorted.size());
    const Array previous = elements_at(sorted, maximum(position - 1, 0));
    const Array is_new = sorted != previous && !apply(op::is_nan, previous);
    return compress(sorted, position == 0 || is_new);
}

}  // namespace pinion
