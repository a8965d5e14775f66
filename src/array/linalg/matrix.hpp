#pragma once

// The working form of the decompositions: column-major, on the host, in double precision.

#include <algorithm>
#include <cmath>
#include <complex>
#include <optional>
#include <span>

#include "array/core/array.hpp"

namespace pinion {

using Complex = std::complex<double>;

// Its largest workspace, that of the SVD, is seven times the matrix.
inline constexpr std::int64_t most_lapack_elements = std::int64_t{1} << 28;

inline bool is_finite(Complex value) {
    return std::isfinite(value.real()) && std::isfinite(value.imag());
}

/// A matrix of `double` or `Complex` that LAPACK may overwrite.
template <class T>
class Matrix {
public:
    /// Zeros.
    Matrix(std::int64_t rows, std::int64_t columns);
    /// A copy.
    explicit Matrix(const Array& array);
    Matrix(const Matrix&) = delete;
    Matrix& operator=(const Matrix&) = delete;
    ~Matrix() = default;

    int rows() const { return rows_; }
    int columns() const { return columns_; }
    T* data() const { return data_; }
    T& operator()(int row, int column) const { return data_[row + column * rows()]; }
    std::span<T> column(int index) const { return {data_ + index * rows(), size_of_column()}; }
    std::span<T> elements() const { return {data_, size_of_column() * columns()}; }

    /// These two share the elements.
    Array array() const { return storage_.view({{rows(), columns()}, {1, rows()}}); }
    Array vector() const { return storage_; }

private:
    std::size_t size_of_column() const { return static_cast<std::size_t>(rows()); }

    int rows_;
    int columns_;
    Array storage_;
    T* data_;
};

template <class T>
bool all_finite(std::span<T> values) {
    return std::all_of(values.begin(), values.end(), is_finite);
}

/// Whether the square matrix has only zeros on one side of its diagonal. If so it gives the side
/// that counts, as LAPACK's 'L' or 'U'.
template <class T>
std::optional<char> triangle_of(const Matrix<T>& a) {
    bool is_lower = true;
    bool is_upper = true;
    for (int j = 0; j < a.columns() && (is_lower || is_upper); ++j) {
        const auto is_zero = [](const T& element) { return element == T{}; };
        is_lower = is_lower && std::ranges::all_of(a.column(j).first(j), is_zero);
        is_upper = is_upper && std::ranges::all_of(a.column(j).subspan(j + 1), is_zero);
    }
    return is_lower ? 'L' : is_upper ? std::optional('U') : std::nullopt;
}

extern template class Matrix<double>;
extern template class Matrix<Complex>;

}  // namespace pinion
