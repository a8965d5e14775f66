#pragma once

#include <vector>

#include "array/core/array.hpp"
#include "array/operations/operation.hpp"

namespace pinion {

/// An upper bound on what computing something adds to a kernel.
struct Complexity {
    /// Arrays read or written, each of which takes a buffer, an offset and strides as arguments.
    std::size_t streams = 0;
    std::size_t constants = 0;
    std::size_t steps = 0;

    Complexity& operator+=(const Complexity& other) {
        streams += other.streams;
        constants += other.constants;
        steps += other.steps;
        return *this;
    }

    /// Every device takes 128 arguments of 8 bytes, of which the traversal needs some. The limit
    /// on steps keeps builds quick and the graph shallow.
    bool fits_one_kernel(std::size_t rank) const {
        constexpr std::size_t most_arguments = 92;
        constexpr std::size_t most_steps = 256;
        return streams * (2 + rank) + 2 * constants <= most_arguments && steps <= most_steps;
    }
};

/// How to compute deferred elements, in row-major order of `shape`.
struct Node {
    enum class Form : std::uint8_t {
        /// `operation` of the operands.
        operation,
        /// The operand in the storage's type, which may be its own.
        cast,
        /// Each element's own position.
        position,
        /// The elements of the second operand's storage at the offsets in the first.
        gather,
    };

    Form form;
    const Operation* operation = nullptr;
    Shape shape;
    /// Each has `shape`, but for the source of a gather.
    std::vector<Array> operands;
    Complexity complexity;
    /// Whether it reads no memory, so that computing an element again is cheaper than storing it.
    bool is_formula = false;
    /// The device that it was made for, if it computes in float64.
    const DeviceInfo* float64_device = nullptr;

    /// Whether the current device has changed since then, to one that cannot compute it.
    bool is_stranded() const;
};

}  // namespace pinion
