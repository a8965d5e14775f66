#include "runtime/current_device.hpp"

#include <cstdlib>
#include <vector>

#include "runtime/host_memory.hpp"

namespace pinion {
namespace {

// Plain pointers, so that nothing calls the driver from a destructor at exit.
thread_local std::vector<Ref<Device>>* thread_devices = nullptr;
thread_local Device* current = nullptr;

std::vector<Ref<Device>>& open_devices() {
    if (thread_devices == nullptr) {
        thread_devices = new std::vector<Ref<Device>>;
    }
    return *thread_devices;
}

Device& open_device(const DeviceInfo& info) {
    for (const Ref<Device>& device : open_devices()) {
        if (&device->info() == &info) {
            return *device;
        }
    }
    return *open_devices().emplace_back(make_ref<Device>(info));
}

const DeviceInfo* default_device() {
    const char* which = std::getenv("PINION_DEVICE");
    if (which == nullptr || *which == 0) {
        return best_device();
    }
    try {
        return &find_device(which);
    } catch (const Error& error) {
        throw error.within("PINION_DEVICE");
    }
}

}  // namespace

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
    current = &open_device(find_device(which));
    return *current;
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

void close_devices() noexcept {
    if (thread_devices != nullptr && !in_forked_child()) {
        for (const Ref<Device>& device : *thread_devices) {
            clFinish(device->queue());
        }
    }
    current = nullptr;
    delete std::exchange(thread_devices, nullptr);
    close_host_memory();
}

}  // namespace pinion
