#pragma once

#include "runtime/device.hpp"

namespace pinion {

/// Whether float64 is known to run at about half the speed of float32. On most GPUs it is far less.
bool has_fast_float64(const Device& device);

}  // namespace pinion
