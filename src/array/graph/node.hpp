#pragma once

#include <vector>

#include "array/core/array.hpp"
#include "array/operations/operation.hpp"

namespace pinion {

namespace routine {
class FusedFunction;
}

/// How to compute deferred elements, in row-major order of `shape`.
struct Node {
    enum class Form : std::uint8_t {
        /// `operation` of the operands.
        operation,
        /// One result of `function` of the operands.
        call,
        /// The operand in the storage's type, which may be its own.
        cast,
        /// Each element's own position.
        position,
        /// The elements of the second operand's storage at the offsets in the first.
        gather,
        /// The operand, folded by `operation` along `axes`.
        reduce,
        /// The first operand, the base, with the second, the piece, written at `place`.
        patch,
    };

    Node(Form kind, const Shape& extents) : form(kind), shape(extents) {}

    Form form;
    Shape shape;
    /// Each has `shape`, but for a gather's source, a reduction's operand and a patch's piece.
    std::vector<Array> operands;
    const Operation* operation = nullptr;

    const routine::FusedFunction* function = nullptr;
    std::uint16_t result = 0;

    Axes axes;
    Scalar identity{DType::boolean};

    Layout place;
    /// Whether `place` is a box, so that a kernel can tell from an index whether it lies there.
    bool is_box = false;
    /// Whether the base's owner has given its memory for the result, whatever else holds it.
    bool takes_base = false;

    /// Counts the thread's nodes, so that operands sort before their readers, in the script's
    /// order.
    std::uint64_t serial = 0;
    /// The longest chain of nodes that ends here.
    std::size_t depth = 1;
    /// The elements of the largest storage that it reads, directly or not, but for those that a
    /// reduction reads.
    std::int64_t largest_source = 0;
    /// Whether it may read arrays that have yet to be uploaded.
    bool may_upload = false;
};

/// Whether every element is one value that the host has, so that it can be a kernel argument.
inline bool is_constant(const Array& array) {
    return array.storage().is_on_host() && array.layout().is_uniform();
}

/// Whether the view has each element of its storage once.
inline bool covers_storage(const Array& array) {
    return array.size() == array.storage().count() && !array.layout().is_stretched();
}

}  // namespace pinion
