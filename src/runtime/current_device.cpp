#include "runtime/current_device.hpp"

#include <atomic>
#include <cstdlib>
#include <vector>

#include "runtime/device_memory.hpp"
#include "runtime/device_scope.hpp"
#include "runtime/host_memory.hpp"
#include "runtime/thread_end.hpp"
#include "runtime/transfer.hpp"
#include "runtime/warm_up.hpp"

namespace pinion {
namespace {

// Plain pointers, so that nothing calls the driver from a destructor at exit.
thread_local std::vector<Ref<Device>>* thread_devices = nullptr;
thread_local Device* current = nullptr;

// This process's number among those that share the machine's devices; negative if it is alone.
std::atomic<std::ptrdiff_t> turn = -1;

std::vector<Ref<Device>>& open_devices() {
    if (thread_devices == nullptr) {
        thread_devices = new std::vector<Ref<Device>>;
    }
    return *thread_devices;
}

// The equals of a device are those of its kind that the same driver serves.
const DeviceInfo* device_in_turn() {
    const DeviceInfo* best = best_device();
    if (best == nullptr || turn < 0) {
        return best;
    }
    std::vector<const DeviceInfo*> equals;
    for (const DeviceInfo& device : all_devices()) {
        if (device.is_usable() && device.platform == best->platform &&
            device.type_name() == best->type_name()) {
            equals.push_back(&device);
        }
    }
    return equals[static_cast<std::size_t>(turn) % equals.size()];
}

const DeviceInfo* default_device() {
    const char* which = std::getenv("PINION_DEVICE");
    if (which == nullptr || *which == 0) {
        return device_in_turn();
    }
    try {
        return &find_device(which);
    } catch (const Error& error) {
        throw error.within("PINION_DEVICE");
    }
}

// A driver may hold commands back until a flush, and the device that is left would then stand idle.
// A failure shows again when something waits for that device.
void make_current(Device* device) noexcept {
    if (current != nullptr && current != device) {
        current->flush();
    }
    current = device;
}

}  // namespace

Device& open_device(const DeviceInfo& info) {
    for (const Ref<Device>& device : open_devices()) {
        if (&device->info() == &info) {
            return *device;
        }
    }
    check_devices_usable();
    if (!info.is_usable()) {
        throw Error({"DEVICE", "FEATURE"}, "can't keep arrays on {}: it needs {}", info.name,
                    info.lack);
    }
    // Its driver has started, it builds quickly, and it beats the host by far.
    if (info.type_name() == "gpu") {
        end_warm_up();
    }
    return *open_devices().emplace_back(make_ref<Device>(info));
}

DeviceScope::DeviceScope(Device* device) : outer_(current) {
    if (device != nullptr) {
        make_current(device);
    }
}

DeviceScope::~DeviceScope() {
    make_current(thread_has_ended() ? nullptr : outer_);
}

void take_turn_at_devices(std::size_t number) {
    turn = static_cast<std::ptrdiff_t>(number);
}

Device* find_current_device() {
    if (current != nullptr) {
        check_not_forked();
    } else if (const DeviceInfo* info = default_device()) {
        current = &open_device(*info);
    }
    return current;
}

Device& current_device() {
    Device* device = find_current_device();
    if (device == nullptr) {
        throw no_device_error();
    }
    return *device;
}

Device& select_device(std::string_view which) {
    make_current(&open_device(find_device(which)));
    return *current;
}

void flush_devices() {
    for (const Ref<Device>& device : open_devices()) {
        device->flush();
    }
}

void finish_devices() {
    for (const Ref<Device>& device : open_devices()) {
        device->finish();
    }
}

void trim_pools() {
    reclaim();
    for (const Ref<Device>& device : open_devices()) {
        device->trim();
    }
    trim_host_memory();
}

void close_devices(bool takes_arrays) noexcept {
    if (thread_devices != nullptr && !in_forked_child()) {
        for (const Ref<Device>& device : *thread_devices) {
            settle(*device);
            if (takes_arrays) {
                release_device_memory(*device);
            }
        }
    }
    set_thread_ended(takes_arrays);
    current = nullptr;
    delete std::exchange(thread_devices, nullptr);
    close_host_memory();
}

}  // namespace pinion
