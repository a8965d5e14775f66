#pragma once

// The host's twin of real.cl.

#include <cmath>
#include <limits>

namespace pinion::op::reals {

/// The remainder that has the divisor's sign.
template <class T>
T modulo(T a, T b) {
    const T rest = std::fmod(a, b);
    if (rest == 0) {
        return std::copysign(T{0}, b);
    }
    return (rest < 0) != (b < 0) ? rest + b : rest;
}

/// Agrees with `modulo`, which floor(a / b) would not when the quotient rounds up to an integer.
template <class T>
T floor_divide(T a, T b) {
    if (b == 0) {
        return a / b;
    }
    const T rest = std::fmod(a, b);
    const T quotient = (a - rest) / b - (rest != 0 && (rest < 0) != (b < 0) ? 1 : 0);
    // The division may have fallen just short of the integer that it stands for.
    const T below = std::floor(quotient);
    return std::copysign(2 * (quotient - below) > 1 ? below + 1 : below, a / b);
}

/// One step of Newton's method makes up for 1 / n being rounded, so exact roots come out exact.
/// It works on the logarithm, which stays nearly linear however large n is.
template <class T>
T root(T x, T n) {
    const bool is_odd = std::fabs(std::fmod(n, T{2})) == 1;
    if (x < 0 && !is_odd) {
        return std::numeric_limits<T>::quiet_NaN();
    }
    const T base = std::fabs(x);
    const T guess = std::pow(base, 1 / n);
    const T correction = guess * (std::log(base / std::pow(guess, n)) / n);
    const T result = std::isfinite(correction) ? guess + correction : guess;
    return is_odd ? std::copysign(result, x) : result;
}

}  // namespace pinion::op::reals
