#pragma once

// The devices that the calling thread has open, and the one that its array work goes to.

#include <string_view>

#include "runtime/device.hpp"

namespace pinion {

/// Opens the device of PINION_DEVICE, or else the best one, on first use. Null if there is none.
Device* find_current_device();

/// As `find_current_device`, but having none is an error.
Device& current_device();

/// Makes the device that `which` names the current one; see `find_device`.
Device& select_device(std::string_view which);

/// Waits for the builds of this thread's work, but not for the work. Opens no device.
void flush_devices();

/// Waits for every device that this thread has open. Opens none.
void finish_devices();

/// Releases the unused memory of this thread's pools.
void trim_pools();

/// Waits for this thread's devices and lets go of them, before the thread or the process ends.
/// A driver that is still compiling while the process exits would crash it.
///
/// With `takes_arrays`, the arrays that still live lose their memory on the devices, and the thread
/// has ended: see thread_end.hpp.
void close_devices(bool takes_arrays) noexcept;

}  // namespace pinion
