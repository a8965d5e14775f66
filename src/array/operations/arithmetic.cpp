// The operation table: arithmetic, and the parts of complex numbers.

#include "array/operations/complex.cl.hpp"
#include "array/operations/complex.hpp"
#include "array/operations/integer.cl.hpp"
#include "array/operations/integer.hpp"
#include "array/operations/real.cl.hpp"
#include "array/operations/real.hpp"
#include "array/operations/row.hpp"

namespace pinion::op {
namespace {

// Integers in a type whose arithmetic wraps, and anything else as it is.
template <class T>
constexpr auto wrapping(T value) {
    if constexpr (IntegerElement<T>) {
        return integer::wrapping(value);
    } else {
        return value;
    }
}

}  // namespace

constinit const Operation add =
    row<2, TypeRule::arithmetic>("+", [](auto a, auto b) { return wrapping(a) + wrapping(b); },
                                 {.integer = {"convert_$T(convert_$U($0) + convert_$U($1))"},
                                  .real = {"$0 + $1"},
                                  .complex = {"$0 + $1"}});

constinit const Operation subtract =
    row<2, TypeRule::arithmetic>("-", [](auto a, auto b) { return wrapping(a) - wrapping(b); },
                                 {.integer = {"convert_$T(convert_$U($0) - convert_$U($1))"},
                                  .real = {"$0 - $1"},
                                  .complex = {"$0 - $1"}});

constinit const Operation negate = row<1, TypeRule::arithmetic>(
    "-", [](auto a) { return -wrapping(a); },
    {.integer = {"convert_$T(-convert_$U($0))"}, .real = {"-$0"}, .complex = {"-$0"}});

constinit const Operation multiply =
    row<2, TypeRule::arithmetic>(".*",
                                 []<class T>(T a, T b) {
                                     if constexpr (ComplexElement<T>) {
                                         return complexes::multiply(a, b);
                                     } else {
                                         return wrapping(a) * wrapping(b);
                                     }
                                 },
                                 {.integer = {"convert_$T(convert_$U($0) * convert_$U($1))"},
                                  .real = {"$0 * $1"},
                                  .complex = {"$F(multiply)($0, $1)", &complex_cl}});

constinit const Operation divide = row<2, TypeRule::arithmetic>(
    "./",
    []<class T>(T a, T b) {
        if constexpr (ComplexElement<T>) {
            return complexes::divide(a, b);
        } else if constexpr (IntegerElement<T>) {
            return integer::divide(a, b);
        } else {
            return a / b;
        }
    },
    {.integer = {"$F(divide)($0, $1)", &integer_cl},
     .real = {"$0 / $1"},
     .complex = {"$F(divide)($0, $1)", &complex_cl}},
    Requirement::nonzero_second);

constinit const Operation remainder = row<2, TypeRule::arithmetic>(
    "%",
    []<Ordered T>(T a, T b) {
        if constexpr (IntegerElement<T>) {
            return integer::remainder(a, b);
        } else {
            return std::fmod(a, b);
        }
    },
    {.integer = {"$F(remainder)($0, $1)", &integer_cl},
     .real = {"$F(remainder)($0, $1)", &real_cl}},
    Requirement::nonzero_second);

constinit const Operation floor_divide = row<2, TypeRule::arithmetic>(
    "floor_divide",
    []<Ordered T>(T a, T b) {
        if constexpr (IntegerElement<T>) {
            return integer::floor_divide(a, b);
        } else {
            return reals::floor_divide(a, b);
        }
    },
    {.integer = {"$F(floor_divide)($0, $1)", &integer_cl},
     .real = {"$F(floor_divide)($0, $1)", &real_cl}},
    Requirement::nonzero_second);

constinit const Operation modulo = row<2, TypeRule::arithmetic>(
    "mod",
    []<Ordered T>(T a, T b) {
        if constexpr (IntegerElement<T>) {
            return integer::modulo(a, b);
        } else {
            return reals::modulo(a, b);
        }
    },
    {.integer = {"$F(modulo)($0, $1)", &integer_cl}, .real = {"$F(modulo)($0, $1)", &real_cl}},
    Requirement::nonzero_second);

constinit const Operation integer_power = row<2, TypeRule::arithmetic>(
    "ipow", []<IntegerElement T>(T a, T b) { return integer::power(a, b); },
    {.integer = {"$F(power)($0, $1)", &integer_cl}}, Requirement::nonnegative_second);

constinit const Operation saturating_add =
    row<2, TypeRule::arithmetic>("add_sat",
                                 []<Ordered T>(T a, T b) {
                                     if constexpr (IntegerElement<T>) {
                                         return integer::saturating_add(a, b);
                                     } else {
                                         return a + b;
                                     }
                                 },
                                 {.integer = {"add_sat($0, $1)"}, .real = {"$0 + $1"}});

constinit const Operation saturating_subtract =
    row<2, TypeRule::arithmetic>("sub_sat",
                                 []<Ordered T>(T a, T b) {
                                     if constexpr (IntegerElement<T>) {
                                         return integer::saturating_subtract(a, b);
                                     } else {
                                         return a - b;
                                     }
                                 },
                                 {.integer = {"sub_sat($0, $1)"}, .real = {"$0 - $1"}});

// A NaN on either side is the result.
constinit const Operation minimum = row<2, TypeRule::keep>(
    "min", []<Ordered T>(T a, T b) { return is_not_a_number(a) || a < b ? a : b; },
    {.boolean = {"min($0, $1)"},
     .integer = {"min($0, $1)"},
     .real = {"$0 != $0 || $0 < $1 ? $0 : $1"}});

constinit const Operation maximum = row<2, TypeRule::keep>(
    "max", []<Ordered T>(T a, T b) { return is_not_a_number(a) || a > b ? a : b; },
    {.boolean = {"max($0, $1)"},
     .integer = {"max($0, $1)"},
     .real = {"$0 != $0 || $0 > $1 ? $0 : $1"}});

constinit const Operation abs = row<1, TypeRule::arithmetic_part>(
    "abs",
    []<class T>(T a) {
        if constexpr (IntegerElement<T>) {
            return integer::is_negative(a) ? -wrapping(a) : wrapping(a);
        } else {
            return std::abs(a);
        }
    },
    {.integer = {"convert_$T(abs($0))"}, .real = {"fabs($0)"}, .complex = {"hypot($0.x, $0.y)"}});

constinit const Operation sign = row<1, TypeRule::arithmetic>(
    "sign",
    []<class T>(T a) -> T {
        if constexpr (ComplexElement<T>) {
            return complexes::sign(a);
        } else if (a == 0 || is_not_a_number(a)) {
            return a;
        } else {
            return static_cast<T>(a > 0 ? 1 : -1);
        }
    },
    by_complexity("$0 > ($T)(0) ? ($T)(1) : ($0 < ($T)(0) ? ($T)(-1) : $0)",
                  {"$F(sign)($0)", &complex_cl}));

constinit const Operation real = row<1, TypeRule::arithmetic_part>(
    "real",
    []<class T>(T a) {
        if constexpr (ComplexElement<T>) {
            return a.real();
        } else {
            return a;
        }
    },
    by_complexity("$0", {"$0.x"}));

constinit const Operation imag = row<1, TypeRule::arithmetic_part>(
    "imag", [](auto a) { return std::imag(a); }, by_complexity("($T)(0)", {"$0.y"}));

constinit const Operation conj = row<1, TypeRule::keep>(
    "conj",
    []<class T>(T a) {
        if constexpr (ComplexElement<T>) {
            return std::conj(a);
        } else {
            return a;
        }
    },
    by_complexity("$0", {"($T)($0.x, -$0.y)"}));

constinit const Operation arg = row<1, TypeRule::inexact_part>(
    "arg", [](auto a) { return std::atan2(std::imag(a), std::real(a)); },
    by_complexity("atan2(($T)(0), $0)", {"atan2($0.y, $0.x)"}));

// Takes the real parts of two complex numbers, so that an infinite part spoils nothing.
constinit const Operation make_complex = row<2, TypeRule::keep>(
    "complex", []<ComplexElement T>(T a, T b) { return T(a.real(), b.real()); },
    {.complex = {"($T)($0.x, $1.x)"}});

}  // namespace pinion::op
