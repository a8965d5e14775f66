#pragma once

// A driver that Pinion has not been tested on must show that a family of kernels gives the host's
// results, before it runs one of them for a script.

#include <functional>
#include <string>
#include <string_view>

#include "runtime/discovery.hpp"

namespace pinion {

/// What the checks of one family showed.
struct Finding {
    /// Of several, the last in this order counts.
    enum class Kind : std::uint8_t {
        /// The device ran none of the family's kernels.
        unused,
        right,
        /// The driver refused a kernel, as it would refuse it to a script.
        refused,
        /// A check could not be made, for want of a library or of memory.
        unchecked,
        wrong,
    };

    Kind kind;
    /// A line for each check that did not pass.
    std::string details;
};

/// The checks use the layers above this one, which supply them.
using Examiner = Finding (*)(const DeviceInfo& device, std::string_view family);
void set_examiner(Examiner examiner);

/// Throws `PINION DEVICE FAULT` if the driver is untested, and the family gives wrong results on
/// it or can't be checked. A pass is remembered in the cache folder.
void vet(const DeviceInfo& device, std::string_view family);

/// For the thread of an examiner: `vet` then only tells `observer` each family that is used.
void observe_families(std::function<void(std::string_view family)> observer);

}  // namespace pinion
