#pragma once

// Reductions along axes, which may be negative. The axes go from the result, and a result without
// axes is a scalar. A deferred operand is computed by the reduction's own kernel.

#include <functional>

#include "array/core/array.hpp"
#include "array/operations/operation.hpp"

namespace pinion {

enum class Reduction : std::uint8_t { sum, product, minimum, maximum, all, any };

/// A way to combine elements in any order, in the type of its identity.
struct Fold {
    const Operation& operation;
    Scalar identity;
};

Fold fold_for(Reduction reduction, DType type);

/// Sums and products of integers are 64-bit. NaN propagates. The least or greatest of nothing is
/// an error.
Array reduce(Reduction reduction, const Array& array, const Axes& axes);

/// Over every axis.
Scalar reduce_all(Reduction reduction, const Array& array);

/// Whether any element is non-zero. This waits for the device.
bool any_of(const Array& array);

/// The sum over the count. It does not wait for the device, but the sum may overflow.
Array mean(const Array& array, const Axes& axes);

/// Of the elements where `mask` holds. Where it selects none, this gives the reduction's identity.
Array reduce_where(Reduction reduction, const Array& array, const Array& mask, const Axes& axes);

/// `plain`, but `careful()` where `doubt` holds. On a device both are computed, in one pass if they
/// can be, since looking at `doubt` would wait for it.
Array unless_in_doubt(const Array& plain, const Array& doubt,
                      const std::function<Array()>& careful);

/// The number of elements behind each element of a reduction's result.
std::int64_t reduced_count(const Shape& shape, const Axes& axes);

Mark mark_after_reducing(const Array& array, const Axes& axes);

/// A reduction's result, repeated along the axes that it lost, so that it has `shape` again.
Array spread(const Array& reduced, const Shape& shape, const Axes& axes);

}  // namespace pinion
