#pragma once

#include "array/core/lines.hpp"
#include "array/scan/accumulation.hpp"

namespace pinion {

/// Whether a work-group may wait for one that started before it.
bool groups_can_wait(const Device& device);

/// The running totals along the `lines` of `input`, which is dense from offset 0 and not empty.
Array scan_on_device(Device& device, Accumulation accumulation, const Array& input,
                     const Lines& lines);

}  // namespace pinion
