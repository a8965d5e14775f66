#pragma once

#include "array/linalg/blocked/panels.hpp"

namespace pinion::blocked {

/// LU with partial pivoting. Its matrix is to be filled, and then holds both factors.
class Lu {
public:
    Lu(Device& device, DType type, std::int64_t rows, std::int64_t columns);

    const Array& matrix() const { return matrix_; }

    /// Gives the int32 order of the rows.
    Array factor();

private:
    void factor_columns(std::int64_t first, std::int64_t count);
    void factor_panel(std::int64_t first, std::int64_t count);

    Device* device_;
    // The matrix, and a column of the rows' numbers, which move with them.
    Array numbered_;
    Array matrix_;
    Array places_;
    Array sources_;
    Relay relay_;
};

/// The Cholesky factor of the lower triangle of a working matrix, which it spoils. It is faster if
/// the columns are contiguous. If the matrix is not positive definite, the diagonal ends in NaN.
Array factor_definite(Device& device, const Array& a);

}  // namespace pinion::blocked
