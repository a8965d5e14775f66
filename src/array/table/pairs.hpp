#pragma once

// Products of variables, or of the components of vectors, in pairs.

#include <optional>

#include "array/core/array.hpp"

namespace pinion {

/// A matrix in 64 bits with a row and a column for each variable of `a` and then of `b`, or a
/// scalar for a lone vector. Each is a vector, or a matrix with its observations along `axis`.
/// The divisor is their number less `correction`.
Array covariance(const Array& a, const std::optional<Array>& b, std::int64_t axis,
                 std::int64_t correction);

/// The same, over the standard deviations of both variables.
Array correlation_coefficients(const Array& a, const std::optional<Array>& b, std::int64_t axis);

/// Of vectors of 3 components along `axis` of each operand; the other axes broadcast. Vectors of 2
/// give the third component alone, without that axis. Integers multiply in 64 bits.
Array cross_product(const Array& a, const Array& b, std::int64_t axis);

}  // namespace pinion
