#pragma once

// Elementwise operations, with promotion and broadcasting.
//
// Shapes and types are checked at once. Work for the host is done at once too; work for a device
// is deferred until something needs the values, and then runs as one kernel. So composing these
// functions in C++ costs no more than writing the same expression in `vexpr`.

#include <span>

#include "array/core/array.hpp"
#include "array/operations/table.hpp"
#include "base/error.hpp"

namespace pinion {

Array apply(const Operation& operation, std::span<const Array* const> operands);
Array apply(const Operation& operation, const Array& a);
Array apply(const Operation& operation, const Array& a, const Array& b);
Array apply(const Operation& operation, const Array& a, const Array& b, const Array& c);

/// The same for plain numbers, without making arrays. These must be of VecTcl's types or `bool`.
Scalar apply(const Operation& operation, const Scalar& a);
Scalar apply(const Operation& operation, const Scalar& a, const Scalar& b);

/// The type that holds both operands, where a plain number adopts the other's width.
DType common_type(const Array& a, const Array& b);

/// The same, but widened for a plain integer that would not fit: to float64, if no integer type
/// holds both.
DType type_to_compare(const Array& a, const Array& b);

/// Converts as `convert` does, but refuses to drop imaginary parts. The array itself if it has the
/// type already.
Array cast(const Array& array, DType type);

/// As `cast`, but a plain integer that does not fit is an error.
Array adopt(const Array& array, DType type);

/// Rounds to the nearest value of `type`, ties to even, and clamps to its range; NaN gives 0.
Array saturate(const Array& array, DType type);

/// The power of 2, as a product.
Array square(const Array& array);

/// The same elements in new, row-major storage.
Array copy(const Array& array);

/// The int64 vector 0, 1, ... count - 1. Within a kernel it costs no memory.
Array positions(std::int64_t count);

/// For each of `offsets`, the element at that position of `source`'s storage, counted from its
/// first element. The caller has checked the positions.
Array gather(const Array& source, const Array& offsets);

/// The elements of a vector at `indices`, which the caller has checked. This fuses.
Array elements_at(const Array& vector, const Array& indices);

/// What the functions above refuse, for code that follows their rules.
HostLoop checked_loop(const Operation& operation, DType computed);
void check_cast(DType from, DType to);
Error data_error(Requirement requirement);
Error misfit_error(std::int64_t number, DType type);

// All of these are elementwise, and `/` truncates integers.
Array operator+(const Array& a, const Array& b);
Array operator-(const Array& a, const Array& b);
Array operator*(const Array& a, const Array& b);
Array operator/(const Array& a, const Array& b);
Array operator%(const Array& a, const Array& b);
Array operator-(const Array& a);
Array operator<(const Array& a, const Array& b);
Array operator<=(const Array& a, const Array& b);
Array operator>(const Array& a, const Array& b);
Array operator>=(const Array& a, const Array& b);
Array operator==(const Array& a, const Array& b);
Array operator!=(const Array& a, const Array& b);
Array operator&&(const Array& a, const Array& b);
Array operator||(const Array& a, const Array& b);
Array operator!(const Array& a);
Array where(const Array& condition, const Array& a, const Array& b);
Array minimum(const Array& a, const Array& b);
Array maximum(const Array& a, const Array& b);

}  // namespace pinion
