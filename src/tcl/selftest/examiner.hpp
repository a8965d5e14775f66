#pragma once

#include "runtime/vetting.hpp"

namespace pinion::tcl::selftest {

/// Runs a family's checks. They have a thread and an interpreter of their own, so this may be
/// called in the middle of any work, and leaves no mark on the caller's settings or random numbers.
Finding examine(const DeviceInfo& device, std::string_view family);

}  // namespace pinion::tcl::selftest
