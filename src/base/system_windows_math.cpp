// Functions of the C library that MinGW-w64 gets wrong. Its sine and cosine lose all their digits
// for large angles, and these complex functions lose theirs for large or small arguments. The
// linker takes the ones here first.

#ifdef __MINGW32__

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <algorithm>
#include <cmath>
#include <complex>

#include "base/system_libc.hpp"
#include "base/system_libraries.hpp"

namespace pinion {
namespace {

/// One of Microsoft's, which every Windows since 10 has.
auto* system_function(const char* name) {
    return reinterpret_cast<double (*)(double)>(find_symbol(LoadLibraryW(L"ucrtbase.dll"), name));
}

double system_sine(double x) {
    static auto* const function = system_function("sin");
    return function(x);
}

double system_cosine(double x) {
    static auto* const function = system_function("cos");
    return function(x);
}

// The formulas are Kahan's. In this type no square overflows.
using Extended = std::complex<long double>;

Extended times_i(Extended z) {
    return {-z.imag(), z.real()};
}

Extended over_i(Extended z) {
    return {z.imag(), -z.real()};
}

Extended arc_sine(Extended z) {
    const Extended below = std::sqrt(1.0L - z);
    const Extended above = std::sqrt(z + 1.0L);
    return {std::atan2(z.real(), (below * above).real()),
            std::asinh((std::conj(below) * above).imag())};
}

Extended arc_cosine(Extended z) {
    const Extended below = std::sqrt(1.0L - z);
    const Extended above = std::sqrt(z + 1.0L);
    return {2 * std::atan2(below.real(), above.real()),
            std::asinh((std::conj(above) * below).imag())};
}

Extended area_cosine(Extended z) {
    const Extended angle = arc_cosine(z);
    return {std::abs(angle.imag()), std::copysign(angle.real(), z.imag())};
}

Extended area_tangent(Extended z) {
    const long double x = std::abs(z.real());
    const long double y = z.imag();
    return {std::copysign(std::log1p(4 * x / ((1 - x) * (1 - x) + y * y)) / 4, z.real()),
            std::atan2(2 * y, (1 - x) * (1 + x) - y * y) / 2};
}

Extended hyperbolic_tangent(Extended z) {
    const long double x = std::min(std::abs(z.real()), 1000.0L);
    const long double t = std::tan(static_cast<double>(z.imag()));
    const long double stretched = (1 + t * t) * std::sinh(x);
    return Extended(std::copysign(stretched * std::cosh(x), z.real()), t) /
           (1 + stretched * std::sinh(x));
}

/// An infinite part goes in as a number so large that even its logarithm can be told from any
/// other.
template <class T>
std::complex<T> by_formula(Extended (*formula)(Extended), std::complex<T> z) {
    const auto widened = [](T part) -> long double {
        return std::isinf(part) ? std::copysign(1e2000L, part) : part;
    };
    const bool is_infinite = std::isinf(z.real()) || std::isinf(z.imag());
    const auto narrowed = [&](long double part) {
        return static_cast<T>(is_infinite && std::abs(part) > 4000 ? part * HUGE_VALL : part);
    };
    const Extended result = formula({widened(z.real()), widened(z.imag())});
    return {narrowed(result.real()), narrowed(result.imag())};
}

}  // namespace

double log_gamma(double x) {
    static auto* const function = system_function("lgamma");
    return function(x);
}

extern "C" {

double sin(double x) {
    return system_sine(x);
}

double cos(double x) {
    return system_cosine(x);
}

float sinf(float x) {
    return static_cast<float>(system_sine(x));
}

float cosf(float x) {
    return static_cast<float>(system_cosine(x));
}

// MinGW's other complex functions call these.
void sincos(double x, double* sine, double* cosine) {
    *sine = system_sine(x);
    *cosine = system_cosine(x);
}

void sincosf(float x, float* sine, float* cosine) {
    *sine = static_cast<float>(system_sine(x));
    *cosine = static_cast<float>(system_cosine(x));
}

#define PINION_COMPLEX(name, formula)                                                 \
    __complex__ double name(__complex__ double value) {                               \
        return by_formula<double>([](Extended z) { return formula; }, value).__rep(); \
    }                                                                                 \
    __complex__ float name##f(__complex__ float value) {                              \
        return by_formula<float>([](Extended z) { return formula; }, value).__rep();  \
    }
PINION_COMPLEX(casin, arc_sine(z))
PINION_COMPLEX(cacos, arc_cosine(z))
PINION_COMPLEX(catan, over_i(area_tangent(times_i(z))))
PINION_COMPLEX(ctan, over_i(hyperbolic_tangent(times_i(z))))
PINION_COMPLEX(casinh, over_i(arc_sine(times_i(z))))
PINION_COMPLEX(cacosh, area_cosine(z))
PINION_COMPLEX(catanh, area_tangent(z))
PINION_COMPLEX(ctanh, hyperbolic_tangent(z))
#undef PINION_COMPLEX
}

}  // namespace pinion

#endif
