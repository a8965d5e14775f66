#pragma once

// Scaling the rows and columns of a matrix by powers of two. That is exact, and keeps a mix of
// units from looking like a lack of rank.

#include <array>
#include <bit>
#include <functional>
#include <limits>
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

/// Each further scaling is another chance for rounding errors to pass for rank, so it must show
/// that rank more clearly.
inline double margin_for(Balance balance) {
    return balance == balances.front() ? 1 : 16;
}

/// What came of solving a square system in one scaling.
struct Elimination {
    double reciprocal_condition = 0;
    /// Whether another scaling would give much the same solution.
    bool is_settled = false;
};

/// Tries scalings until one is good. `attempt` keeps its solution if the reciprocal condition is at
/// least `needed`. Fails if in all of them a relative change of `rounding` could make it singular.
bool eliminate_in_best_scaling(double rounding,
                               const std::function<Elimination(Balance, double needed)>& attempt);

/// The geometric balance is found in at most this many sweeps, until no exponent moves this far.
inline constexpr int most_balancing_sweeps = 64;
inline constexpr double settled_exponent = 0.125;

/// The elements must be finite.
template <class T>
MatrixScaling balanced(const Matrix<T>& a, Balance balance);

/// The positions of the rows, from the one with the largest scaled element down.
template <class T>
std::vector<int> rows_by_size(const Matrix<T>& a, const MatrixScaling& scaling);

inline constexpr int mantissa_bits = std::numeric_limits<double>::digits - 1;
inline constexpr int exponent_bias = std::numeric_limits<double>::max_exponent - 1;

inline double times_power_of_two(double value, int exponent) {
    // Multiplying by a power that float64 holds is the same, and several times faster.
    return std::abs(exponent) < exponent_bias
               ? value * std::bit_cast<double>(static_cast<std::uint64_t>(exponent + exponent_bias)
                                               << mantissa_bits)
               : std::ldexp(value, exponent);
}

inline Complex times_power_of_two(Complex value, int exponent) {
    return {times_power_of_two(value.real(), exponent), times_power_of_two(value.imag(), exponent)};
}

}  // namespace pinion
