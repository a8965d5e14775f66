#pragma once

// The code that computes the elements of terms, to store them or to fold them.

#include "array/reduce/reduce.hpp"
#include "array/routine/term.hpp"

namespace pinion::routine {

/// A serial routine leaves a statement with more elements than this to its caller, for whom
/// starting the work then costs little beside doing it.
inline constexpr std::int64_t most_swept_elements = std::int64_t{1} << 16;

/// The term, in a register if it is a single value.
Term settled(Builder& builder, Term term);

/// Memory for an array of that sort. In a parallel routine its size must be an invariant, and
/// `shape` is then made of constants.
BufferId add_scratch(Builder& builder, DType type, Extents& shape);

/// A copy that no later write changes.
Term detached(Builder& builder, Term term);

/// The term as a view: itself if it is one, and else a copy.
Term stored(Builder& builder, Term term);

/// A store whose checks have all been made.
struct Write {
    Term place;
    Term value;
};

/// `place` is a view, and `value` has its type.
Write prepare_write(Builder& builder, Term place, Term value);
void commit(Builder& builder, const Write& write);

/// Fails if there are none, of which to take that result.
void require_elements(Builder& builder, Register count, std::string_view result);

/// The axis goes from the result. The total of nothing is the reduction's identity.
Term reduce(Builder& builder, Reduction reduction, const Term& term, std::size_t axis);

/// The same over every axis.
Term reduce_all(Builder& builder, Reduction reduction, const Term& term);

}  // namespace pinion::routine
