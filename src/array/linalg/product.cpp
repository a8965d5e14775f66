#include "array/linalg/product.hpp"

#include <algorithm>

#include "array/core/placement.hpp"
#include "array/linalg/tiled.hpp"
#include "array/operations/complex.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/shape/create.hpp"
#include "array/shape/views.hpp"

namespace pinion {
namespace {

// The host limit counts elements of elementwise work. A product keeps its operands in the cache,
// so this many of its steps weigh as one.
constexpr double steps_per_element = 64;

// Up to this many terms, a sum is written out as elementwise work, which fuses with what follows.
// That takes a kernel for each number of terms, which only a large result repays.
constexpr std::int64_t most_written_terms = 4;
constexpr std::int64_t least_written_size = 1024;

template <class T>
T times(T a, T b) {
    if constexpr (is_complex(dtype_of<T>())) {
        return op::complexes::multiply(a, b);
    } else {
        return a * b;
    }
}

/// Fills `Width` columns of the product from `first` on. Their sums stay in registers.
template <class T, class Sum, std::int64_t Width>
void multiply_columns(const Array& a, const Array& b, std::int64_t first, T* product) {
    const T* left = a.host_data<T>();
    const T* right = b.host_data<T>() + first * b.strides()[1];
    for (std::int64_t row = 0; row < a.extent(0); ++row) {
        std::array<Sum, Width> sums{};
        for (std::int64_t k = 0; k < a.extent(1); ++k) {
            const Sum factor = left[row * a.strides()[0] + k * a.strides()[1]];
#pragma GCC unroll 4
            for (std::int64_t i = 0; i < Width; ++i) {
                sums[i] += times(factor, Sum(right[k * b.strides()[0] + i * b.strides()[1]]));
            }
        }
        for (std::int64_t i = 0; i < Width; ++i) {
            product[row * b.extent(1) + first + i] = static_cast<T>(sums[i]);
        }
    }
}

template <class T, class Sum = T>
void multiply_on_host(const Array& a, const Array& b, const Array& result) {
    T* product = result.writable_host_data<T>();
    std::int64_t column = 0;
    for (; column + 4 <= b.extent(1); column += 4) {
        multiply_columns<T, Sum, 4>(a, b, column, product);
    }
    for (; column < b.extent(1); ++column) {
        multiply_columns<T, Sum, 1>(a, b, column, product);
    }
}

// Narrow reals add up in float64, because a running float32 sum stalls at 2^24 terms.
Array host_product(const Array& a, const Array& b, const Shape& shape) {
    Array result(a.type(), shape);
    switch (a.type()) {
        case DType::float32:
            multiply_on_host<float, double>(a, b, result);
            break;
        case DType::float64:
            multiply_on_host<double>(a, b, result);
            break;
        case DType::complex64:
            multiply_on_host<std::complex<float>, std::complex<double>>(a, b, result);
            break;
        case DType::complex128:
            multiply_on_host<std::complex<double>>(a, b, result);
            break;
        default:
            // Unsigned arithmetic wraps, and gives the bits of the signed result too.
            multiply_on_host<std::uint64_t>(a, b, result);
    }
    return result;
}

/// A reduction that reads each operand in place: the speed of memory when either is thin.
Array folded_product(const Array& a, const Array& b) {
    const Shape all{a.extent(0), a.extent(1), b.extent(1)};
    return reduce(Reduction::sum, stretch(insert_axis(a, 2), all) * stretch(b, all), {1});
}

Array written_out_product(const Array& a, const Array& b) {
    const Shape shape{a.extent(0), b.extent(1)};
    const auto term = [&](std::int64_t k) {
        return stretch(narrow(a, 1, k, 1), shape) * stretch(narrow(b, 0, k, 1), shape);
    };
    Array sum = term(0);
    for (std::int64_t k = 1; k < a.extent(1); ++k) {
        sum = sum + term(k);
    }
    return sum;
}

Array device_product(Device& device, const Array& a, const Array& b) {
    if (a.extent(1) <= most_written_terms && a.extent(0) * b.extent(1) >= least_written_size) {
        return written_out_product(a, b);
    }
    return suits_tiles(device, a, b) ? tiled_product(device, a, b) : folded_product(a, b);
}

/// The product of two matrices of one type, with its elements in `shape`.
Array multiply_matrices(const Array& a, const Array& b, const Shape& shape) {
    const std::int64_t size = checked_size(shape);
    const double steps = static_cast<double>(size) * static_cast<double>(a.extent(1));
    const auto weight = static_cast<std::int64_t>(std::min(steps / steps_per_element, 0x1p62));
    const std::int64_t elements = std::max({a.size(), b.size(), size, weight});
    Device* device = choose_device(elements, a.type(), {&a, &b}, HostCost{30});
    return device != nullptr ? reshape(device_product(*device, a, b), shape)
                             : host_product(a, b, shape);
}

Array as_matrix(const Array& array, DType type, std::int64_t rows) {
    const Array converted = cast(array, type);
    return array.rank() == 2 ? converted : reshape(converted, {rows, array.size() / rows});
}

Shape product_shape(const Shape& a, const Shape& b) {
    if (a.size() == 1 && b.size() == 2 && b[0] == 1) {
        return {a[0], b[1]};
    }
    if (a.size() == 1) {
        throw Error({"VALUE", "SHAPE"},
                    "can't multiply shapes {} and {}: a vector is a column, so use v' * w for an "
                    "inner product or .* for an elementwise one",
                    describe(a), describe(b));
    }
    if (a.back() != b[0]) {
        throw Error({"VALUE", "SHAPE"}, "can't multiply shapes {} and {}: {} columns but {} rows",
                    describe(a), describe(b), a.back(), b[0]);
    }
    Shape shape = a;
    shape.erase(a.size() - 1);
    for (std::size_t axis = 1; axis < b.size(); ++axis) {
        shape.push_back(b[axis]);
    }
    return shape;
}

// A matrix mixes the channels of an image into new ones, and turns a row into another.
Mark product_mark(const Array& a, const Array& b) {
    if (a.is_row() && b.rank() == 1) {
        return Mark::scalar;
    }
    return b.rank() == 2 && !a.is_scalar() ? a.mark() : Mark::none;
}

}  // namespace

Array matrix_product(const Array& a, const Array& b) {
    const Shape shape = product_shape(a.shape(), b.shape());
    const DType type = total_type(promote(a.type(), b.type()));
    const Mark mark = product_mark(a, b);
    if (a.size() == 0 || b.size() == 0) {
        return full(Scalar(type), shape).with_mark(mark);
    }
    const std::int64_t terms = b.extent(0);
    return multiply_matrices(as_matrix(a, type, a.size() / terms), as_matrix(b, type, terms), shape)
        .with_mark(mark);
}

}  // namespace pinion
