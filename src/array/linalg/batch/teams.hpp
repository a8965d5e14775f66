#pragma once

// Batches of small square matrices on a device, where a team of work-items takes each member.
// Results are in double precision.

#include <optional>

#include "array/linalg/decompositions.hpp"

namespace pinion::teams {

/// Null if the members are better taken one by one.
Device* device_for(const Array& matrices, std::initializer_list<const Array*> operands);

struct Solutions {
    /// With one batch axis.
    Array x;
    /// The members that may be singular, whose solutions are not to be used.
    Array unsure;
};

/// `b` has the batch axes of `a`. Without it, this inverts.
Solutions solve(Device& device, const Array& a, const std::optional<Array>& b);

/// For each member, a vector whose product is its determinant.
Array signed_pivots(Device& device, const Array& a);

/// A member that is not positive definite gives NaN.
Array cholesky(Device& device, const Array& a);

/// Jacobi's method takes many times the arithmetic of LAPACK's, which tells beyond this size.
inline constexpr std::int64_t most_eigen_rows = 64;

Parts hermitian_eigen(Device& device, const Array& a, Vectors vectors);

}  // namespace pinion::teams
