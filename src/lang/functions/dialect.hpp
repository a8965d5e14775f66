#pragma once

// Where the language of `pinion::vexpr` differs from VecTcl's. Each of VecTcl's rules here lets the
// data decide what a statement means, or lets a slip pass in silence.

#include <span>

#include "array/core/array.hpp"

namespace pinion {

struct Dialect {
    /// An extent of 1 is no axis. A selection drops it, shapes pair up without it, and a matrix of
    /// one row is a transposed vector, whose default axis is still 0.
    bool ignores_ones = false;
    /// A slice's end counts from the back if it is negative, however it is written, and it must be
    /// in range.
    bool wraps_negative_ends = false;
    /// `a, b = e` takes any value apart, and lets items be left over or missing.
    bool shares_out_anything = false;
    /// `!a * b` is `!(a * b)`, and a line that starts with a sign is a statement of its own.
    bool allows_misleading_syntax = false;
    /// The name of a `vproc` is relative to the global namespace.
    bool defines_globally = false;
    /// A singular matrix has its pseudo-inverse for an inverse.
    bool inverts_singular = false;
};

inline constexpr Dialect pinion_dialect{};
inline constexpr Dialect vectcl_dialect{true, true, true, true, true, true};

/// Readies the operands of elementwise work, which then broadcast as the dialect has them do.
void pair_up(std::span<Array> operands, const Dialect& dialect);

/// What the dialect makes of a part that `select` gave.
Array selection(const Array& part, const Dialect& dialect);

/// The array, marked as a transposed vector if the dialect takes it for one.
Array oriented(const Array& array, const Dialect& dialect);

/// Refuses to let `function` work along axis 0 of a transposed vector, which has one element there.
void check_default_axis(std::string_view function, const Array& array);

}  // namespace pinion
