#include "array/linalg/matrix.hpp"

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"

namespace pinion {
namespace {

// The largest workspace, that of the SVD, is seven times the matrix.
constexpr std::int64_t most_elements = std::int64_t{1} << 28;

/// Refuses a size past what LAPACK's 32-bit workspace sizes allow.
MatrixSize checked_matrix_size(std::int64_t rows, std::int64_t columns) {
    if (rows > most_elements / columns) {
        throw Error({"LIMIT", "SIZE"},
                    "a {}x{} matrix is too large for LAPACK: at most {} elements", rows, columns,
                    most_elements);
    }
    return {static_cast<int>(rows), static_cast<int>(columns)};
}

}  // namespace

MatrixSize matrix_size(const Array& array) {
    if (array.rank() > 2) {
        throw Error({"VALUE", "SHAPE"}, "expected a matrix but got shape {}",
                    describe(array.shape()));
    }
    if (array.size() == 0) {
        throw Error({"VALUE", "EMPTY"}, "expected a matrix but got an empty array");
    }
    return checked_matrix_size(array.extent(0), array.rank() == 2 ? array.extent(1) : 1);
}

int square_size(const Array& array) {
    const MatrixSize size = matrix_size(array);
    if (size.rows != size.columns) {
        throw Error({"VALUE", "SHAPE"}, "expected a square matrix but got shape {}",
                    describe(array.shape()));
    }
    return size.rows;
}

Array in_precision_of(DType operand, const Array& result) {
    const DType complex = complex_type(operand);
    return cast(result, is_complex(result.type()) ? complex : part_type(complex));
}

template <class T>
Matrix<T>::Matrix(std::int64_t rows, std::int64_t columns)
    : size_(checked_matrix_size(rows, columns)),
      storage_(dtype_of<T>(), {rows * columns}),
      data_(storage_.writable_host_data<T>()) {
    std::fill_n(data_, storage_.size(), T{});
}

template <class T>
Matrix<T>::Matrix(const Array& array) : Matrix(array.extent(0), matrix_size(array).columns) {
    const Array dense = dense_on_host(array);
    const std::byte* element = dense.host_bytes();
    for (int i = 0; i < rows(); ++i) {
        for (int j = 0; j < columns(); ++j) {
            (*this)(i, j) = Scalar(dense.type(), element).as<T>();
            element += size_of(dense.type());
        }
    }
}

template class Matrix<double>;
template class Matrix<Complex>;

}  // namespace pinion
