#pragma once

// Reductions along axes, which may be negative. The axes go from the result, and a result without
// axes is a scalar. A deferred operand is computed by the reduction's own kernel.

#include "array/core/array.hpp"

namespace pinion {

enum class Reduction : std::uint8_t { sum, product, minimum, maximum, all, any };

/// Sums and products of integers are 64-bit. NaN propagates. The least or greatest of nothing is
/// an error.
Array reduce(Reduction reduction, const Array& array, const Axes& axes);

/// Over every axis.
Scalar reduce_all(Reduction reduction, const Array& array);

/// Whether any element is non-zero. This waits for the device.
bool any_of(const Array& array);

/// The sum over the count. It does not wait for the device, but the sum may overflow.
Array mean(const Array& array, const Axes& axes);

/// The number of elements behind each element of a reduction's result.
std::int64_t reduced_count(const Shape& shape, const Axes& axes);

Mark mark_after_reducing(const Array& array, const Axes& axes);

/// A reduction's result, repeated along the axes that it lost, so that it has `shape` again.
Array spread(const Array& reduced, const Shape& shape, const Axes& axes);

}  // namespace pinion
