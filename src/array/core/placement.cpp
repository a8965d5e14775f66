#include "array/core/placement.hpp"

#include <algorithm>

#include "array/graph/batch.hpp"
#include "array/graph/defer.hpp"
#include "array/host/map.hpp"
#include "array/operations/elementwise.hpp"
#include "base/error.hpp"
#include "runtime/current_device.hpp"
#include "runtime/device_scope.hpp"
#include "runtime/settings.hpp"
#include "runtime/warm_up.hpp"

namespace pinion {
namespace {

constexpr std::int64_t most_elements_of_work = std::int64_t{1} << 40;

bool is_away_from_host(const Array& array) {
    const Storage& storage = array.storage();
    return !storage.is_on_host() && (storage.node() != nullptr || storage.device() != nullptr);
}

// A pending number is no reason to do small work on a device.
bool draws_to_device(const Array& array) {
    const Storage& storage = array.storage();
    return is_away_from_host(array) && !array.is_scalar() && storage.count() > 1 &&
           !storage.is_visiting();
}

// A script with arrays this large is no small job, and the host would store each of its
// temporaries.
constexpr std::int64_t least_elements_to_skip_warm_up = 1'000'000;

// Whether the host takes work that has reached the host limit. A limit that a script chose is
// exact.
bool is_warm_up(std::int64_t elements, std::span<const Array* const> operands, HostCost cost) {
    if (settings().host_limit != default_host_limit ||
        !spend_warm_up(static_cast<double>(elements) * cost.nanoseconds)) {
        return false;
    }
    const auto is_small = [](const Array* operand) {
        return operand->size() < least_elements_to_skip_warm_up;
    };
    return operands.empty() ? elements < least_elements_to_skip_warm_up
                            : std::ranges::all_of(operands, is_small);
}

std::size_t byte_offset(const Array& array) {
    return static_cast<std::size_t>(array.offset()) * size_of(array.type());
}

Array new_like(const Array& array) {
    return Array(array.type(), array.shape()).with_mark(array.mark());
}

// A copy that a kernel makes, whatever the array's size.
Array compacted_on_device(const Array& array) {
    Array result = defer_cast(array, array.type()).with_mark(array.mark());
    evaluate(result);
    return result;
}

// The array with its elements where one transfer can fetch them, or on the host already.
Array ready_for_host(const Array& array) {
    if (array.is_dense() || !is_away_from_host(array) || array.size() >= array.storage().count()) {
        return array;
    }
    // Compacting it on any other device would first move all of its storage there.
    const DeviceScope scope(array.storage().device());
    return choose_device(array) != nullptr ? compacted_on_device(array) : array;
}

}  // namespace

void check_work_size(const Shape& shape) {
    if (shape.product() > most_elements_of_work) {
        throw Error({"LIMIT", "SIZE"}, "shape {} is too large: one kernel may compute {} elements",
                    describe(shape), most_elements_of_work);
    }
}

Device* choose_device(std::int64_t elements, DType type, std::span<const Array* const> operands,
                      HostCost cost) {
    bool is_drawn = false;
    for (const Array* operand : operands) {
        if (elements > most_elements_of_work) {
            check_work_size(operand->shape());
        }
        is_drawn = is_drawn || draws_to_device(*operand);
    }
    const bool wanted =
        is_drawn || (elements >= settings().host_limit && !is_warm_up(elements, operands, cost));
    return wanted && elements > 0 ? capable_device(type, operands) : nullptr;
}

Device* capable_device(DType type, std::span<const Array* const> operands) {
    Device* device = find_current_device();
    if (device == nullptr || device->info().has_float64) {
        return device;
    }
    const auto is_wide = [](const Array* operand) { return needs_float64(operand->type()); };
    return needs_float64(type) || std::ranges::any_of(operands, is_wide) ? nullptr : device;
}

void copy_to_memory(const Array& array, void* destination) {
    if (array.size() == 0) {
        return;
    }
    const Array source = ready_for_host(array);
    evaluate_for_host(source);
    if (source.is_dense() && is_away_from_host(source)) {
        Device& device = *source.storage().device();
        device.download(source.buffer(device), byte_offset(source), destination, source.bytes());
    } else {
        copy_on_host(source, destination);
    }
}

Array to_host(const Array& array) {
    Array result = new_like(array);
    copy_to_memory(array, result.writable_host_bytes());
    return result;
}

Array dense_on_host(const Array& array) {
    if (array.size() > 0 && array.is_dense() && (array.storage().is_on_host() || is_whole(array))) {
        array.host_bytes();
        return array;
    }
    return to_host(array);
}

Array dense_on_device(const Array& array, Device& device) {
    if (array.is_dense() && array.offset() == 0) {
        array.buffer(device);
        return array;
    }
    if (array.size() == 0 || (needs_float64(array.type()) && !device.info().has_float64) ||
        &device != find_current_device()) {
        return dense_on_device(to_host(array), device);
    }
    return compacted_on_device(array);
}

Array to_device(const Array& array) {
    Device* device = array.size() > 0 ? find_current_device() : nullptr;
    if (device == nullptr || (needs_float64(array.type()) && !device->info().has_float64)) {
        return to_host(array);
    }
    // From another device the way is through the host, and only the view's elements need take it.
    if (array.is_deferred() || (is_away_from_host(array) && array.storage().device() == device)) {
        return compacted_on_device(array);
    }
    Array result = new_like(array);
    device->upload(result.writable_buffer(*device), 0, dense_on_host(array).host_bytes(),
                   array.bytes());
    return result;
}

void make_writable(Array& array) {
    if (Batch* batch = Batch::active(); batch != nullptr && !array.is_unique()) {
        batch->flush_readers_of(array);
    }
    evaluate(array);
    if (!is_owned(array)) {
        Array result = copy(array);
        evaluate(result);
        array = std::move(result);
    }
}

bool is_owned(const Array& array) {
    if (!array.is_unique() && array.bytes() >= least_bytes_to_reclaim) {
        reclaim();
    }
    return array.is_unique() && is_whole(array);
}

}  // namespace pinion
