#pragma once

#include "array/core/array.hpp"

namespace pinion {

/// VecTcl's `concat`. An axis equal to the rank is a new one. An operand one rank lower, or a
/// scalar, is one layer; an empty operand gives the other.
Array concatenate(const Array& a, const Array& b, std::int64_t axis);

/// The same for one array or more, taken from the left.
Array concatenate_many(std::span<const Array> arrays, std::size_t axis);

/// Arrays of one shape along a new first axis, in the type that holds them all. Scalars give a
/// vector.
Array stack(std::span<const Array> arrays);

/// VecTcl's `diag`: a matrix's diagonal `k` above the main one, or a square matrix that holds a
/// vector `k` below.
Array diagonal(const Array& array, std::int64_t k);

}  // namespace pinion
