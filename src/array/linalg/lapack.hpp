#pragma once

// LAPACK's routines, loaded on first use.

#include <complex>

// NOLINTBEGIN(readability-identifier-naming): LAPACKE takes its complex types from these macros
#define lapack_complex_float std::complex<float>
#define lapack_complex_double std::complex<double>
// NOLINTEND(readability-identifier-naming)
#include <lapacke.h>

#include <string_view>

#include "array/product/blas_room.hpp"
#include "base/optional_library.hpp"

namespace pinion {

/// Loading it with the package would also start the threads of an optimised BLAS. And it must
/// call its own functions: the real VecTcl exports some with LAPACK's names but other parameters.
inline constexpr OptionalLibrary lapacke{"LAPACKE", "lapacke", 3, "liblapacke"};

/// Throws for the status of a routine that failed. `what` names the computation.
void check_lapack(lapack_int status, std::string_view what);

/// Calls LAPACKE's routine `name` on column-major matrices.
#define PINION_LAPACK(name, ...) \
    (check_room_for_blas(), PINION_FROM(lapacke, LAPACKE_##name)(LAPACK_COL_MAJOR, __VA_ARGS__))

/// The same for routines whose real and complex forms take like arguments, chosen by the type `T`.
#define PINION_LAPACK_EITHER(T, real, complex, ...)     \
    [&] {                                               \
        if constexpr (std::is_same_v<T, double>) {      \
            return PINION_LAPACK(real, __VA_ARGS__);    \
        } else {                                        \
            return PINION_LAPACK(complex, __VA_ARGS__); \
        }                                               \
    }()

/// And for those that have the same name too.
#define PINION_LAPACK_FOR(T, name, ...) PINION_LAPACK_EITHER(T, d##name, z##name, __VA_ARGS__)

}  // namespace pinion
