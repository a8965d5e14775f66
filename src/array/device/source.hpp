#pragma once

// The kernel generator.
//
// It writes the function `compute`, which runs a program on one slot, and the macros PARAMETERS
// and ARGUMENTS, which list what `compute` needs with a comma after each. A traversal in a `.cl`
// file calls it. Sizes, strides and constants are all arguments, so the source depends only on the
// program's structure, and no number is ever formatted into it.
//
// A file of helpers is included once for each type that uses it, with these macros:
//   T        the type; V, the vector of the traversal's width
//   U, R     the unsigned integer of its size; the type of a complex number's parts
//   M        the vector of signed integers of its size
//   SIZE     its size in bytes; SIGNED, 0 or 1
//   F(name)  the name with the type's suffix

#include <optional>
#include <string>

#include "array/device/traversal.hpp"

namespace pinion {

/// What a fold adds to the generated code.
struct FoldedStep {
    /// The step whose value `compute` returns.
    std::uint16_t step;
    /// Becomes the functions `combine` and `combine_lanes`.
    const Operation* operation;
};

Defines generate_source(const Program& program, const Traversal& traversal,
                        const std::optional<FoldedStep>& fold);

/// Bytes that are the same just when the generated source would be, and far quicker to make.
std::string source_key(const Program& program, const Traversal& traversal,
                       const std::optional<FoldedStep>& fold);

/// How a stream moves along a row. Only `strided` needs an argument.
enum class RowStride : std::uint8_t { none, unit, strided };

inline RowStride row_stride(const Traversal& traversal, const Stream& stream) {
    const std::int64_t stride = traversal.stride(stream);
    if (stride == 1 || traversal.length() == 1) {
        return RowStride::unit;
    }
    return stride == 0 ? RowStride::none : RowStride::strided;
}

}  // namespace pinion
