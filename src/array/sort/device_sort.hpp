#pragma once

#include "array/core/array.hpp"

namespace pinion {

/// What a sort gives: the elements in order, or the int64 positions that they came from.
enum class SortResult : std::uint8_t { elements, positions };

/// Sorts along the last axis of `input`, which is dense from offset 0 and not empty.
Array sort_on_device(Device& device, const Array& input, SortResult wanted);

/// Null for the host.
Device* device_for_sorting(const Array& array);

/// The same as `sort_on_device` for any view, and on the host too.
Array sort_rows(Device* device, const Array& rows, SortResult wanted);

}  // namespace pinion
