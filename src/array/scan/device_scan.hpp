#pragma once

#include "array/core/lines.hpp"
#include "array/scan/accumulation.hpp"

namespace pinion {

/// The running totals along the `lines` of `input`, which is dense from offset 0 and not empty.
Array scan_on_device(Device& device, Accumulation accumulation, const Array& input,
                     const Lines& lines);

}  // namespace pinion
