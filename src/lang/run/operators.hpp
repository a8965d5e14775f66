#pragma once

// The operators of the language, on values. Plain numbers take a path that makes no arrays.

#include "array/operations/table.hpp"
#include "lang/run/value.hpp"

namespace pinion {

Value apply(const Operation& operation, const Value& a);
Value apply(const Operation& operation, const Value& a, const Value& b);

/// The same as plain functions, for tables.
template <const Operation& Op>
Value unary(const Value& a) {
    return apply(Op, a);
}

template <const Operation& Op>
Value binary(const Value& a, const Value& b) {
    return apply(Op, a, b);
}

/// `a * b`: elementwise if either is a scalar, else the matrix product.
Value multiply(const Value& a, const Value& b);

/// `a ^ 2` and `a / 2^k`, as products, which are several times quicker. They serve only for
/// literals: choosing by a variable's value would make a loop build more than one kernel.
Value raise_to_two(const Value& a, const Value& two);
Value divide_by_power_of_two(const Value& a, const Value& divisor);

/// `a \ b`.
Value left_divide(const Value& a, const Value& b);

/// `a'`, with the axes to swap.
Array adjoint(const Array& array, std::int64_t first = 0, std::int64_t second = 1);

}  // namespace pinion
