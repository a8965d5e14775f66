#pragma once

// Scaling the rows and columns of a matrix by powers of two. That is exact, and keeps a mix of
// units from looking like a lack of rank.

#include <array>
#include <vector>

#include "array/linalg/matrix.hpp"

namespace pinion {

/// The exponent of two by which to multiply each row and each column.
struct MatrixScaling {
    std::vector<int> rows;
    std::vector<int> columns;

    /// Whether it treats all rows, and all columns, much alike.
    bool is_mild() const;

    MatrixScaling of_rows_alone() const { return {rows, std::vector<int>(columns.size())}; }
    MatrixScaling of_columns_alone() const { return {std::vector<int>(rows.size()), columns}; }
    MatrixScaling of_nothing() const { return of_rows_alone().of_columns_alone(); }
};

/// Ways to bring the largest element of every row and column near 1. Around zeros they differ, and
/// none is always best: `geometric` undoes any choice of units, but tiny elements mislead it.
enum class Balance : std::uint8_t { rows_first, columns_first, geometric };

inline constexpr std::array balances{Balance::rows_first, Balance::columns_first,
                                     Balance::geometric};

/// The elements must be finite.
template <class T>
MatrixScaling balanced(const Matrix<T>& a, Balance balance);

/// The positions of the rows, from the one with the largest scaled element down.
template <class T>
std::vector<int> rows_by_size(const Matrix<T>& a, const MatrixScaling& scaling);

inline double times_power_of_two(double value, int exponent) {
    return std::ldexp(value, exponent);
}

inline Complex times_power_of_two(Complex value, int exponent) {
    return {std::ldexp(value.real(), exponent), std::ldexp(value.imag(), exponent)};
}

}  // namespace pinion
