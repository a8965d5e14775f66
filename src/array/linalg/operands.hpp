#pragma once

// The operands of linear algebra. The last two axes are a matrix, and any before them count the
// members of a batch.

#include <functional>
#include <vector>

#include "array/core/array.hpp"
#include "array/product/multiplication.hpp"

namespace pinion {

using Parts = std::vector<Array>;

/// Refuses more elements than one matrix may have.
void check_matrix_size(std::int64_t rows, std::int64_t columns);

/// A vector becomes one column, and must not be empty.
Array as_matrices(const Array& array);
/// A scalar is square.
Array as_square_matrices(const Array& array);

inline std::int64_t matrix_rows(const Array& matrices) {
    return matrices.extent(matrices.rank() - 2);
}

inline std::int64_t matrix_columns(const Array& matrices) {
    return matrices.shape().back();
}

inline std::int64_t shorter_side(const Array& matrices) {
    return std::min(matrix_rows(matrices), matrix_columns(matrices));
}

Shape batch_shape_of(const Array& matrices);
Shape shape_in_batch(Shape batch, const Shape& member);

/// The matrices, stretched to `batch`, with one axis in its place.
Array listed_members(const Array& matrices, const Shape& batch);

/// A view of the main diagonals.
Array diagonals_of(const Array& matrices);
/// For each element, by how much its column is beyond its row.
Array beyond_diagonal(const Array& matrices);
Array adjoint_matrices(const Array& matrices);
Array upper_triangle(const Array& matrices);

/// The type that all the work is done in: float64 or complex128.
inline DType working_type(DType type) {
    return is_complex(type) ? DType::complex128 : DType::float64;
}

/// A result in the precision of `operand`, the type that it was computed from.
Array in_precision_of(DType operand, const Array& result);

/// The relative error that elements of this type may have from being rounded to it.
double rounding_of(DType type);

/// Gives `compute` one member of each operand at a time, and puts its results together. The
/// operands have the same batch axes, and are not empty. An error names its member.
Parts member_by_member(const Parts& operands, const std::function<Parts(const Parts&)>& compute);

/// The error, said of one member of a batch, which is counted in row-major order.
Error in_member(const Error& error, const Shape& batch, std::int64_t member);

/// The position, in row-major order, of the first element that is true. There must be one.
std::int64_t first_true(const Array& mask);

// These three wait for the device.

/// Never with NaN or Inf.
bool is_exactly_hermitian(const Array& matrices);
void require_finite(const Array& matrices);
/// Allows for rounding errors, and also refuses NaN and Inf.
void require_hermitian(const Array& matrices);

}  // namespace pinion
