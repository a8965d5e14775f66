#pragma once

// The operators of the language, on values. Plain numbers take a path that makes no arrays.

#include "array/operations/table.hpp"
#include "lang/functions/dialect.hpp"
#include "lang/run/value.hpp"

namespace pinion {

Value apply(const Operation& operation, const Value& a);
Value apply(const Operation& operation, const Value& a, const Value& b, const Dialect& dialect);

/// The same as plain functions, for tables.
template <const Operation& Op>
Value unary(const Value& a, const Dialect& /*dialect*/) {
    return apply(Op, a);
}

template <const Operation& Op>
Value binary(const Value& a, const Value& b, const Dialect& dialect) {
    return apply(Op, a, b, dialect);
}

/// `a * b`: elementwise if either is a scalar, else the matrix product.
Value multiply(const Value& a, const Value& b, const Dialect& dialect);

/// `a ^ 2` and `a / 2^k`, as products, which are several times quicker. They serve only for
/// literals: choosing by a variable's value would make a loop build more than one kernel.
Value raise_to_two(const Value& a, const Value& two, const Dialect& dialect);
Value divide_by_power_of_two(const Value& a, const Value& divisor, const Dialect& dialect);

/// `a \ b`.
Value left_divide(const Value& a, const Value& b, const Dialect& dialect);

/// The array with two axes swapped, and the same of its conjugate.
Value transposed(const AnyMatrix& a, std::int64_t first, std::int64_t second,
                 const Dialect& dialect);
Value adjoint(const AnyMatrix& a, std::int64_t first, std::int64_t second, const Dialect& dialect);

}  // namespace pinion
