#pragma once

// The host evaluator's elementwise loops.

#include <span>

#include "array/core/array.hpp"
#include "array/operations/operation.hpp"

namespace pinion {

HostLoop cast_loop(DType from, DType to);

/// Runs `loop` over the elements of `result`, which may be a view. Each operand has the result's
/// shape, or is a scalar.
void map_on_host(HostLoop loop, const Array& result, std::span<const Array* const> operands);

/// Copies the elements in row-major order to `destination`.
void copy_on_host(const Array& array, void* destination);

/// The host form of `gather`.
Array gather_on_host(const Array& source, const Array& offsets);

}  // namespace pinion
