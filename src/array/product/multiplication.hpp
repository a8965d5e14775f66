#pragma once

// What the ways to compute a matrix product share.

#include <functional>

#include "array/linalg/product.hpp"

namespace pinion {

/// out = alpha * left * right + beta * out. The three have one type, the same batch axes, and then
/// rows and columns. None is empty.
struct Multiplication {
    Array out;
    Array left;
    Array right;
    double alpha = 1;
    double beta = 0;
    bool conjugate_left = false;
    bool conjugate_right = false;
    /// Only the elements of `out` where `triangle` * (row - column) is not negative are needed.
    int triangle = 0;

    DType type() const { return out.type(); }
    std::size_t batch_rank() const { return out.rank() - 2; }
    std::int64_t rows() const { return out.extent(batch_rank()); }
    std::int64_t columns() const { return out.shape().back(); }
    std::int64_t terms() const { return left.shape().back(); }
    std::int64_t members() const { return out.size() / rows() / columns(); }

    /// The same work, seen as out' = right' * left'.
    Multiplication transposed() const;
};

inline std::int64_t row_stride(const Array& matrices) {
    return matrices.strides()[matrices.rank() - 2];
}

inline std::int64_t column_stride(const Array& matrices) {
    return matrices.strides().back();
}

Array transposed_matrices(const Array& matrices);

/// Gives `action` the work in parts that have exactly `rank` batch axes, as few as strides allow.
void for_each_part(const Multiplication& whole, std::size_t rank,
                   const std::function<void(const Multiplication&)>& action);

/// By plain loops.
void multiply_on_host(const Multiplication& work);

/// Whether OpenBLAS is installed, and takes the work faster than other ways on a CPU.
bool suits_blas(const Multiplication& work);
/// On the host, or in the memory of a device that shares the host's.
void multiply_by_blas(Device* device, const Multiplication& work);

/// By one of Pinion's kernels.
void multiply_in_tiles(Device& device, const Multiplication& work);

}  // namespace pinion
