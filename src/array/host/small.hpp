#pragma once

// A short cut for short vectors of VecTcl's types, as in a simulation's inner loop, where choosing
// types, shapes and a device would cost several times more than the arithmetic.

#include "array/core/array.hpp"
#include "array/operations/operation.hpp"

namespace pinion {

/// A plain number, or if that is null, an array.
struct SmallOperand {
    const Scalar* number;
    const Array* array;
};

/// Whether `apply_small` can take the operands, of which at least one is an array.
bool is_small_work(const Operation& operation, SmallOperand a, SmallOperand b);

/// Gives what `apply` would.
Array apply_small(const Operation& operation, SmallOperand a, SmallOperand b);

}  // namespace pinion
