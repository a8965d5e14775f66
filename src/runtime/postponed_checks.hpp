#pragma once

// Checks of queued work that the driver could not make when they were due. The work cannot be taken
// back, so its caller is not told that it failed; but no result is read before they are made.

#include <functional>
#include <optional>

#include "runtime/device.hpp"

namespace pinion {

/// Gives what is wrong with the work, if anything; and throws if it cannot tell yet.
using WorkCheck = std::function<std::optional<Error>()>;

void postpone_check(Device& device, WorkCheck check);

/// Throws what a check finds, once.
void make_postponed_checks(Device& device);

}  // namespace pinion
