#pragma once

// Working on several devices from one thread, and from several processes.

#include "runtime/device.hpp"

namespace pinion {

/// Opens a device for this thread, and leaves the current one as it is.
Device& open_device(const DeviceInfo& info);

/// While it lives, array work goes to `device`; with null, to where it went before. Work that is
/// queued on a device goes on after its scope has ended.
class DeviceScope {
public:
    explicit DeviceScope(Device* device);
    DeviceScope(const DeviceScope&) = delete;
    DeviceScope& operator=(const DeviceScope&) = delete;
    ~DeviceScope();

private:
    Device* outer_;
};

/// For processes that share a machine and have the numbers 0, 1, ... From now on, this one's
/// default device is the one whose turn it is among the best device and its equals.
void take_turn_at_devices(std::size_t number);

}  // namespace pinion
