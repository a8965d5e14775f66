#pragma once

// What is known of each driver, beyond what it says of itself.

#include <cstddef>

namespace pinion {

struct DeviceInfo;

/// The defaults are for a driver that Pinion has never met.
struct DriverTraits {
    /// Whether Pinion's tests have passed on it. Otherwise its kernels are vetted.
    bool is_tested = false;
    /// Whether a struct may be an argument. Mesa's rusticl gets the size of some wrong, and reads
    /// zeros or crashes where a kernel indexes an array in one.
    bool takes_records = false;
    bool runs_ptx = false;
    /// Whether it compiles several programs at once.
    bool builds_in_background = false;
    /// Whether it silently ends loops that run for long; see loop_guard.hpp.
    bool cuts_loops_short = false;
    /// Whether a kernel runs in the device's largest groups, whatever is said of its own limit.
    bool understates_groups = false;
    /// The work-items that go to it at once. AMD's ROCm refuses 2^32.
    std::size_t most_items_in_launch = std::size_t{1} << 31;
};

/// Variables such as PINION_PTX change them, so that one driver can stand in for another.
DriverTraits traits_of_driver(const DeviceInfo& device);

/// An environment variable that is 0 or 1, if it is set.
bool switch_variable(const char* name, bool by_default);

}  // namespace pinion
