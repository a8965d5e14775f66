#pragma once

#include "array/core/array.hpp"
#include "array/operations/operation.hpp"

namespace pinion {

/// A way to combine elements in any order.
struct Fold {
    const Operation& operation;
    /// Has the type of the elements.
    Scalar identity;
};

/// Combines the elements along `axes`, which are resolved and hold at least two. The kernel also
/// computes them if they are deferred. The order depends only on the layouts and the device, so
/// sums repeat exactly. The result is a vector.
Array fold_on_device(Device& device, const Fold& fold, const Array& array, const Axes& axes);

}  // namespace pinion
