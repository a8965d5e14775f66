#pragma once

#include "array/device/launch.hpp"

namespace pinion {

/// The launch of a program that has no folds.
Launch launch_map(Device& device, Program program);

}  // namespace pinion
