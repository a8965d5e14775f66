#pragma once

// The complex operations that must round on the host as they do in complex.cl, or that the
// standard library lacks.

#include <cmath>
#include <complex>

namespace pinion::op::complexes {

template <class R>
std::complex<R> multiply(std::complex<R> a, std::complex<R> b) {
    return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

/// Smith's method, which squares nothing and so overflows only if the quotient does.
template <class R>
std::complex<R> divide(std::complex<R> a, std::complex<R> b) {
    if (b.imag() == 0) {
        return {a.real() / b.real(), a.imag() / b.real()};
    }
    if (std::fabs(b.real()) >= std::fabs(b.imag())) {
        const R ratio = b.imag() / b.real();
        const R scale = b.real() + b.imag() * ratio;
        return {(a.real() + a.imag() * ratio) / scale, (a.imag() - a.real() * ratio) / scale};
    }
    const R ratio = b.real() / b.imag();
    const R scale = b.real() * ratio + b.imag();
    return {(a.real() * ratio + a.imag()) / scale, (a.imag() * ratio - a.real()) / scale};
}

template <class R>
std::complex<R> sign(std::complex<R> z) {
    const std::complex<R> scaled = std::isinf(std::abs(z)) ? z / R{2} : z;
    const R size = std::abs(scaled);
    return size == 0 ? std::complex<R>{} : scaled / size;
}

/// Small whole exponents multiply, which is exact where the logarithm is not.
template <class R>
std::complex<R> power(std::complex<R> z, std::complex<R> w) {
    constexpr R most_multiplied = 100;
    const std::complex<R> one = 1;
    if (w.imag() == 0 && w.real() == std::rint(w.real()) &&
        std::fabs(w.real()) <= most_multiplied) {
        std::complex<R> result = one;
        std::complex<R> factor = z;
        for (auto n = static_cast<int>(std::fabs(w.real())); n > 0; n /= 2) {
            result = n % 2 != 0 ? multiply(result, factor) : result;
            factor = multiply(factor, factor);
        }
        if (w.real() >= 0) {
            return result;
        }
        // The reciprocal of a power that has overflowed is left to the logarithm.
        if (std::isfinite(result.real()) && std::isfinite(result.imag())) {
            return divide(one, result);
        }
    }
    if (z == std::complex<R>{} && w.real() > 0) {
        return {};
    }
    return std::exp(multiply(w, std::log(z)));
}

template <class R>
std::complex<R> expm1(std::complex<R> z) {
    if (std::fabs(z.real()) > 1) {
        return std::exp(z) - R{1};
    }
    const R half_sine = std::sin(z.imag() / 2);
    return {std::expm1(z.real()) * std::cos(z.imag()) - 2 * half_sine * half_sine,
            std::exp(z.real()) * std::sin(z.imag())};
}

template <class R>
std::complex<R> log1p(std::complex<R> z) {
    if (std::abs(z) > R{0.5}) {
        return std::log(z + R{1});
    }
    return {std::log1p(z.real() * (2 + z.real()) + z.imag() * z.imag()) / 2,
            std::atan2(z.imag(), 1 + z.real())};
}

}  // namespace pinion::op::complexes
