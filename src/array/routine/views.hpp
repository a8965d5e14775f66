#pragma once

// The shapes of terms, and their parts. None of this moves an element.

#include <optional>
#include <variant>

#include "array/routine/term.hpp"

namespace pinion::routine {

struct SliceEnd {
    Register position;
    bool is_from_back;
};

struct SliceTerm {
    std::optional<SliceEnd> start;
    std::optional<SliceEnd> stop;
    Register step;
};

/// A slice, a position, or an array of positions.
using IndexTerm = std::variant<SliceTerm, Term>;

Register size_of(Builder& builder, const Extents& shape);
using pinion::size_of;

/// All of an array in a buffer: one that is row-major, or one that lies as given.
Term whole(Builder& builder, BufferId buffer, const Sort& sort);
Term whole(Builder& builder, BufferId buffer, const Sort& sort, Register offset,
           std::vector<Register> strides);

/// Each element's own position, in row-major order.
Term positions(Builder& builder, const Extents& shape);

/// The part that the indices select. A single element of a view stays a view, to write to.
Term locate(Builder& builder, Term term, const std::vector<IndexTerm>& indices);

/// The same to read. Here one index may be an array.
Term select(Builder& builder, Term term, std::vector<IndexTerm> indices);

Term flip(Builder& builder, Term term, std::size_t axis);
Term transpose(Builder& builder, Term term);

/// With a new axis of extent 1.
Term insert_axis(Builder& builder, Term term, std::size_t axis);

/// Gives the operands one shape, and gives the shape and the mark of an elementwise result.
Sort broadcast(Builder& builder, std::vector<Term>& operands);

/// The value as one of `shape`, which it is to fill.
Term fit(Builder& builder, Term value, const Extents& shape);

/// Fails unless two extents are equal, and gives the one of which more is known.
Register same_extent(Builder& builder, Register a, Register b);

}  // namespace pinion::routine
