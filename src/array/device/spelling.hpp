#pragma once

// OpenCL C for single steps, on scalars or on vectors of `width` lanes.

#include <span>
#include <string>

#include "array/operations/operation.hpp"

namespace pinion {

/// As in "float4".
std::string vector_type(DType type, std::size_t width);

/// A vector made of `lane(0)`, `lane(1)` and so on, or just the first for a width of 1.
template <class Lane>
std::string spell_lanes(DType type, std::size_t width, const Lane& lane) {
    std::string text = "(" + vector_type(type, width) + ")(";
    for (std::size_t k = 0; k < width; ++k) {
        text += (k > 0 ? ", " : "") + lane(k);
    }
    return text + ")";
}

/// One lane of a variable.
std::string spell_lane(const std::string& variable, std::size_t width, std::size_t lane);

/// `operation` on variables, computing in `type`. The names of its helpers end in `ending`.
std::string spell_operation(const Operation& operation, DType type, std::size_t width,
                            std::span<const std::string> operands, std::string_view ending);

std::string spell_cast(DType from, DType to, std::size_t width, const std::string& operand);

}  // namespace pinion
