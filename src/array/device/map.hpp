#pragma once

#include <span>

#include "array/core/array.hpp"

namespace pinion {

/// The device form of `store`. The kernel that stores `value` also computes it.
void store_on_device(Device& device, const Array& target, const Array& value,
                     std::span<const Array> alongside);

}  // namespace pinion
