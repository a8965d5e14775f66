#pragma once

// Arrays whose elements a kernel will compute when they are needed. Operands have the right types.

#include <span>

#include "array/graph/node.hpp"

namespace pinion {

/// Each operand has `shape`, or is a scalar.
Array defer_operation(const Operation& operation, DType type, const Shape& shape,
                      std::span<const Array* const> operands);
Array defer_cast(const Array& array, DType type);
Array defer_positions(std::int64_t count);
Array defer_gather(const Array& source, const Array& offsets);

Complexity complexity_of(const Array& array);

/// Computes as many of the arrays, which have one shape, as it takes for the rest to fit in one
/// kernel with its output. Gives what they then add to that kernel.
Complexity make_room(std::span<const Array> arrays);

}  // namespace pinion
