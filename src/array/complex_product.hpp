#pragma once

#include <complex>

namespace pinion {

template <class T>
T times(T a, T b) {
    return a * b;
}

/// As the kernels multiply, without the standard library's slow recovery of infinities.
template <class T>
std::complex<T> times(std::complex<T> a, std::complex<T> b) {
    return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

}  // namespace pinion
