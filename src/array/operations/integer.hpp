#pragma once

// The host's twin of integer.cl: integer operations with a defined result for every operand.

#include "array/core/dispatch.hpp"

namespace pinion::op::integer {

/// Arithmetic in this type wraps, which that of signed or promoted operands need not.
template <class T>
constexpr auto wrapping(T value) {
    return static_cast<std::common_type_t<std::make_unsigned_t<T>, unsigned>>(value);
}

template <class T>
constexpr bool is_negative(T value) {
    return std::cmp_less(value, 0);
}

template <class T>
constexpr bool is_minus_one(T value) {
    return std::cmp_equal(value, -1);
}

/// A zero divisor has been refused before these run.
template <class T>
T divide(T a, T b) {
    return static_cast<T>(is_minus_one(b) ? 0 - wrapping(a) : wrapping<T>(a / b));
}

template <class T>
T remainder(T a, T b) {
    return is_minus_one(b) ? T{} : static_cast<T>(a % b);
}

template <class T>
bool rounds_up(T a, T b) {
    return remainder(a, b) != 0 && is_negative(a) != is_negative(b);
}

template <class T>
T floor_divide(T a, T b) {
    return static_cast<T>(divide(a, b) - (rounds_up(a, b) ? 1 : 0));
}

template <class T>
T modulo(T a, T b) {
    return static_cast<T>(remainder(a, b) + (rounds_up(a, b) ? b : 0));
}

template <class T>
T power(T base, T exponent) {
    auto result = wrapping(T{1});
    for (auto factor = wrapping(base); exponent > 0; exponent /= 2) {
        result *= exponent % 2 != 0 ? factor : 1;
        factor *= factor;
    }
    return static_cast<T>(result);
}

template <class T>
bool shifts_out(T count) {
    return is_negative(count) || std::cmp_greater_equal(count, 8 * sizeof(T));
}

template <class T>
T shift_left(T a, T count) {
    return shifts_out(count) ? T{} : static_cast<T>(wrapping(a) << count);
}

template <class T>
T shift_right(T a, T count) {
    if (shifts_out(count)) {
        return static_cast<T>(is_negative(a) ? -1 : 0);
    }
    return static_cast<T>(a >> count);
}

template <class T>
T saturating_add(T a, T b) {
    using Limits = std::numeric_limits<T>;
    T sum;
    if (__builtin_add_overflow(a, b, &sum)) {
        return is_negative(b) ? Limits::min() : Limits::max();
    }
    return sum;
}

template <class T>
T saturating_subtract(T a, T b) {
    using Limits = std::numeric_limits<T>;
    T difference;
    if (__builtin_sub_overflow(a, b, &difference)) {
        return is_negative(b) ? Limits::max() : Limits::min();
    }
    return difference;
}

}  // namespace pinion::op::integer
