#include "array/linalg/matrix.hpp"

#include "array/core/placement.hpp"
#include "array/host/map.hpp"
#include "array/shape/views.hpp"

namespace pinion {
namespace {

/// Refuses a size past what LAPACK's 32-bit workspace sizes allow.
std::int64_t checked_element_count(std::int64_t rows, std::int64_t columns) {
    if (rows > most_lapack_elements / columns) {
        throw Error({"LIMIT", "SIZE"},
                    "a {}x{} matrix is too large for LAPACK: at most {} elements", rows, columns,
                    most_lapack_elements);
    }
    return rows * columns;
}

}  // namespace

template <class T>
Matrix<T>::Matrix(std::int64_t rows, std::int64_t columns)
    : rows_(static_cast<int>(rows)),
      columns_(static_cast<int>(columns)),
      storage_(dtype_of<T>(), {checked_element_count(rows, columns)}),
      data_(storage_.writable_host_data<T>()) {
    std::fill_n(data_, storage_.size(), T{});
}

template <class T>
Matrix<T>::Matrix(const Array& array) : Matrix(array.extent(0), array.extent(1)) {
    // A strip's rows stay in the cache while its columns are copied.
    constexpr std::int64_t strip = 64;
    const Array source = array.storage().is_on_host() ? array : dense_on_host(array);
    for (std::int64_t top = 0; top < rows(); top += strip) {
        const std::int64_t height = std::min(strip, rows() - top);
        const Array from = narrow(source, 0, top, height);
        map_on_host(cast_loop(source.type(), dtype_of<T>()), narrow(this->array(), 0, top, height),
                    std::array{&from});
    }
}

template class Matrix<double>;
template class Matrix<Complex>;

}  // namespace pinion
