#pragma once

// The operation table. Its rows are in `operations/`, a file for each family.

#include "array/operations/operation.hpp"

namespace pinion::op {

// operations/arithmetic.cpp
extern const Operation add, subtract, multiply, divide, remainder, negate;
extern const Operation floor_divide, modulo, integer_power;
extern const Operation saturating_add, saturating_subtract;
extern const Operation minimum, maximum, abs, sign, real, imag, conj, arg, make_complex;

// operations/logic.cpp
extern const Operation less, less_equal, greater, greater_equal, equal, not_equal;
extern const Operation is_nan, is_inf, is_finite;
extern const Operation logical_and, logical_or, logical_not, where;
extern const Operation bit_and, bit_or, bit_xor, bit_not, shift_left, shift_right;

// operations/maths.cpp
extern const Operation floor, ceil, round, trunc;
extern const Operation power, sqrt, root, hypot, exp, expm1, log, log2, log10, log1p;
extern const Operation sin, cos, tan, asin, acos, atan, atan2;
extern const Operation sinh, cosh, tanh, asinh, acosh, atanh, erf, erfc, lgamma;

}  // namespace pinion::op
