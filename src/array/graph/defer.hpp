#pragma once

// Arrays whose elements a kernel will compute when they are needed. The operands have been checked:
// they have the right types and shapes, and are not empty.

#include <span>

#include "array/graph/node.hpp"

namespace pinion {

/// Each operand has `shape`, or is a scalar.
Array defer_operation(const Operation& operation, DType type, const Shape& shape,
                      std::span<const Array* const> operands);
Array defer_call(const routine::FusedFunction& function, std::size_t result, DType type,
                 const Shape& shape, std::span<const Array* const> operands);
Array defer_cast(const Array& array, DType type);
Array defer_positions(std::int64_t count);
Array defer_gather(const Array& source, const Array& offsets);

/// Combines the elements along `axes`, which are resolved and hold at least two, in any order.
/// `kept` is the shape of the result.
Array defer_reduce(const Operation& operation, const Scalar& identity, const Array& array,
                   const Axes& axes, const Shape& kept);

/// `base`, with `piece` at `place`, which is a view into row-major elements of the base's shape.
Array defer_patch(const Array& base, const Layout& place, const Array& piece);

/// All the elements of `target`'s storage, with `piece` in that view. They take over its memory.
Array defer_store(const Array& target, const Array& piece);

}  // namespace pinion
