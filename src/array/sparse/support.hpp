#pragma once

// What the work on sparse matrices shares.

#include "array/core/dispatch.hpp"
#include "array/sparse/matrix.hpp"

namespace pinion {

/// As `dispatch`, for the four types that a sparse matrix may have.
template <class Action>
decltype(auto) dispatch_inexact(DType type, const Action& action) {
    switch (type) {
        case DType::float32:
            return action.template operator()<float>();
        case DType::float64:
            return action.template operator()<double>();
        case DType::complex64:
            return action.template operator()<std::complex<float>>();
        default:
            return action.template operator()<std::complex<double>>();
    }
}

/// The type in which a sparse matrix holds values of this one.
constexpr DType sparse_type(DType type) {
    return is_exact(type) ? DType::float64 : type;
}

/// As `choose_device`, but null for a CPU too. It is for sorting and searching, which the host does
/// in linear time, and so sooner than a CPU's kernels.
Device* choose_gpu(std::int64_t elements, DType type, std::initializer_list<const Array*> operands);

/// Throws if there are more than a sparse matrix may have. `what` is a plural.
void check_sparse_count(std::string_view what, std::int64_t count);

/// Throws if an extent is negative or too large.
void check_sparse_shape(const Shape& shape);

/// The rows and columns of a matrix, or of a vector as a column. Throws for more axes.
Shape matrix_shape(const Array& array);

/// Runs follow each other from 0, and `starts` has the start of each and then `count`. Gives the
/// int64 run of each position.
Array runs_of(const Array& starts, std::int64_t count);

/// The length of each such run.
Array run_lengths(const Array& starts);

/// The complex conjugate; a real array itself.
Array conjugate(const Array& array);

}  // namespace pinion
