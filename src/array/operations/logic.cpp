// The operation table: comparisons, logic and bits.

#include "array/operations/integer.cl.hpp"
#include "array/operations/integer.hpp"
#include "array/operations/row.hpp"

namespace pinion::op {
namespace {

template <class T>
bool is_infinite(T value) {
    return std::isinf(std::real(value)) || std::isinf(std::imag(value));
}

constexpr DeviceForms test_of_reals(std::string_view exact, std::string_view of_real,
                                    std::string_view of_complex) {
    return {.boolean = {exact}, .integer = {exact}, .real = {of_real}, .complex = {of_complex}};
}

}  // namespace

constinit const Operation less = row<2, TypeRule::predicate>(
    "<", []<Ordered T>(T a, T b) { return a < b; }, always("$($0 < $1)"));

constinit const Operation less_equal = row<2, TypeRule::predicate>(
    "<=", []<Ordered T>(T a, T b) { return a <= b; }, always("$($0 <= $1)"));

constinit const Operation greater = row<2, TypeRule::predicate>(
    ">", []<Ordered T>(T a, T b) { return a > b; }, always("$($0 > $1)"));

constinit const Operation greater_equal = row<2, TypeRule::predicate>(
    ">=", []<Ordered T>(T a, T b) { return a >= b; }, always("$($0 >= $1)"));

constinit const Operation equal = row<2, TypeRule::predicate>(
    "==", [](auto a, auto b) { return a == b; },
    by_complexity("$($0 == $1)", {"$(all($0 == $1))"}));

constinit const Operation not_equal = row<2, TypeRule::predicate>(
    "!=", [](auto a, auto b) { return a != b; },
    by_complexity("$($0 != $1)", {"$(any($0 != $1))"}));

constinit const Operation is_nan = row<1, TypeRule::predicate>(
    "isnan", [](auto a) { return is_not_a_number(a); },
    test_of_reals("($B)(0)", "$($0 != $0)", "$(any($0 != $0))"));

constinit const Operation is_inf = row<1, TypeRule::predicate>(
    "isinf", [](auto a) { return is_infinite(a); },
    test_of_reals("($B)(0)", "$(isinf($0))", "$(any(isinf($0)))"));

constinit const Operation is_finite = row<1, TypeRule::predicate>(
    "isfinite", [](auto a) { return !is_not_a_number(a) && !is_infinite(a); },
    test_of_reals("($B)(1)", "$(isfinite($0))", "$(all(isfinite($0)))"));

constinit const Operation logical_and = row<2, TypeRule::logic>(
    "&&", [](bool a, bool b) { return a && b; }, always("$0 & $1"));

constinit const Operation logical_or = row<2, TypeRule::logic>(
    "||", [](bool a, bool b) { return a || b; }, always("$0 | $1"));

constinit const Operation logical_not = row<1, TypeRule::logic>(
    "!", [](bool a) { return !a; }, always("$0 ^ ($B)(1)"));

constinit const Operation where = row<3, TypeRule::choice>(
    "where", [](bool condition, auto a, auto b) { return condition ? a : b; },
    by_complexity("convert_$M($0) != ($M)(0) ? $1 : $2", {"$0 ? $1 : $2"}));

constinit const Operation bit_and = row<2, TypeRule::keep>(
    "bitand", []<std::integral T>(T a, T b) { return a & b; }, always("$0 & $1"));

constinit const Operation bit_or = row<2, TypeRule::keep>(
    "bitor", []<std::integral T>(T a, T b) { return a | b; }, always("$0 | $1"));

constinit const Operation bit_xor = row<2, TypeRule::keep>(
    "bitxor", []<std::integral T>(T a, T b) { return a ^ b; }, always("$0 ^ $1"));

constinit const Operation bit_not =
    row<1, TypeRule::keep>("bitnot", []<std::integral T>(T a) { return a ^ static_cast<T>(-1); },
                           {.boolean = {"$0 ^ ($B)(1)"}, .integer = {"~$0"}});

constinit const Operation shift_left = row<2, TypeRule::arithmetic>(
    "shift_left", []<IntegerElement T>(T a, T b) { return integer::shift_left(a, b); },
    {.integer = {"$F(shift_left)($0, $1)", &integer_cl}});

constinit const Operation shift_right = row<2, TypeRule::arithmetic>(
    "shift_right", []<IntegerElement T>(T a, T b) { return integer::shift_right(a, b); },
    {.integer = {"$F(shift_right)($0, $1)", &integer_cl}});

}  // namespace pinion::op
