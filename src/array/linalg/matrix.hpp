#pragma once

// The working form of the decompositions: column-major, on the host, in double precision.

#include <algorithm>
#include <cmath>
#include <complex>
#include <span>

#include "array/core/array.hpp"

namespace pinion {

using Complex = std::complex<double>;

/// The rows and columns of an operand, where a vector is one column.
struct MatrixSize {
    int rows;
    int columns;
};

/// Refuses empty arrays, and those of more than two axes.
MatrixSize matrix_size(const Array& array);

/// The number of rows of an operand that must be square. A scalar is.
int square_size(const Array& array);

/// A result in the precision of `operand`, the type that it was computed from.
Array in_precision_of(DType operand, const Array& result);

inline bool is_finite(Complex value) {
    return std::isfinite(value.real()) && std::isfinite(value.imag());
}

/// A matrix of `double` or `Complex` that LAPACK may overwrite.
template <class T>
class Matrix {
public:
    /// Zeros.
    Matrix(std::int64_t rows, std::int64_t columns);
    /// A copy of a matrix or a vector.
    explicit Matrix(const Array& array);
    Matrix(const Matrix&) = delete;
    Matrix& operator=(const Matrix&) = delete;
    ~Matrix() = default;

    int rows() const { return size_.rows; }
    int columns() const { return size_.columns; }
    T* data() const { return data_; }
    T& operator()(int row, int column) const { return data_[row + column * rows()]; }
    std::span<T> column(int index) const { return {data_ + index * rows(), size_of_column()}; }
    std::span<T> elements() const { return {data_, size_of_column() * columns()}; }

    /// These two share the elements.
    Array array() const { return storage_.view({{rows(), columns()}, {1, rows()}}); }
    Array vector() const { return storage_; }

private:
    std::size_t size_of_column() const { return static_cast<std::size_t>(rows()); }

    MatrixSize size_;
    Array storage_;
    T* data_;
};

template <class T>
bool all_finite(std::span<T> values) {
    return std::all_of(values.begin(), values.end(), is_finite);
}

extern template class Matrix<double>;
extern template class Matrix<Complex>;

}  // namespace pinion
