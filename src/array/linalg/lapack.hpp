#pragma once

// LAPACK's routines, loaded on first use.

#include <complex>

// NOLINTBEGIN(readability-identifier-naming): LAPACKE takes its complex types from these macros
#define lapack_complex_float std::complex<float>
#define lapack_complex_double std::complex<double>
// NOLINTEND(readability-identifier-naming)
#include <lapacke.h>

#include <string_view>

namespace pinion {

/// The address of a function of LAPACKE. Throws `PINION LIBRARY` if it is not installed.
void* find_lapack_routine(const char* name);

/// Throws for the status of a routine that failed. `what` names the computation.
void check_lapack(lapack_int status, std::string_view what);

template <class Routine, class Site>
Routine* lapack_routine(const char* name, Site /*one_for_each_use*/) {
    static auto* const routine = reinterpret_cast<Routine*>(find_lapack_routine(name));
    return routine;
}

/// Calls LAPACKE's routine `name` on column-major matrices.
#define PINION_LAPACK(name, ...) \
    lapack_routine<decltype(LAPACKE_##name)>("LAPACKE_" #name, [] {})(LAPACK_COL_MAJOR, __VA_ARGS__)

/// The same for routines whose real and complex forms take like arguments, chosen by the type `T`.
#define PINION_LAPACK_FOR(T, name, ...)                 \
    [&] {                                               \
        if constexpr (std::is_same_v<T, double>) {      \
            return PINION_LAPACK(d##name, __VA_ARGS__); \
        } else {                                        \
            return PINION_LAPACK(z##name, __VA_ARGS__); \
        }                                               \
    }()

}  // namespace pinion
