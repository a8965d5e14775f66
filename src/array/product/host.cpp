#include <complex>

#include "array/operations/complex.hpp"
#include "array/product/multiplication.hpp"

namespace pinion {
namespace {

/// One matrix of a batch, on the host.
template <class T>
struct HostMatrix {
    T* first;
    std::int64_t down;
    std::int64_t across;

    T& operator()(std::int64_t row, std::int64_t column) const {
        return first[row * down + column * across];
    }
};

template <class T>
HostMatrix<T> member_of(T* data, const Array& batch, std::int64_t member) {
    return {data + member * batch.strides()[0], row_stride(batch), column_stride(batch)};
}

template <class Sum>
Sum term_of(const Multiplication& work, Sum a, Sum b) {
    if constexpr (is_complex(dtype_of<Sum>())) {
        return op::complexes::multiply(work.conjugate_left ? std::conj(a) : a,
                                       work.conjugate_right ? std::conj(b) : b);
    } else {
        return a * b;
    }
}

template <class Sum>
Sum scaled_by(double factor, Sum value) {
    if constexpr (std::is_integral_v<Sum>) {
        return static_cast<Sum>(static_cast<std::int64_t>(factor)) * value;
    } else {
        return factor * value;
    }
}

/// Fills `Width` columns of the product from `first` on. Their sums stay in registers.
template <class Sum, std::int64_t Width, class T>
void multiply_columns(const Multiplication& work, HostMatrix<T> out, HostMatrix<const T> left,
                      HostMatrix<const T> right, std::int64_t first) {
    const std::int64_t terms = work.terms();
    for (std::int64_t row = 0; row < work.rows(); ++row) {
        std::array<Sum, Width> sums{};
        for (std::int64_t k = 0; k < terms; ++k) {
#pragma GCC unroll 4
            for (std::int64_t i = 0; i < Width; ++i) {
                sums[i] += term_of<Sum>(work, left(row, k), right(k, first + i));
            }
        }
        for (std::int64_t i = 0; i < Width; ++i) {
            T& element = out(row, first + i);
            const Sum kept = work.beta == 0 ? Sum{} : scaled_by<Sum>(work.beta, element);
            element = static_cast<T>(scaled_by(work.alpha, sums[i]) + kept);
        }
    }
}

template <class T, class Sum = T>
void multiply_members(const Multiplication& work) {
    T* const out_data = work.out.writable_host_data<T>();
    for (std::int64_t member = 0; member < work.out.extent(0); ++member) {
        const auto out = member_of(out_data, work.out, member);
        const auto left = member_of(work.left.host_data<T>(), work.left, member);
        const auto right = member_of(work.right.host_data<T>(), work.right, member);
        std::int64_t column = 0;
        for (; column + 4 <= work.columns(); column += 4) {
            multiply_columns<Sum, 4>(work, out, left, right, column);
        }
        for (; column < work.columns(); ++column) {
            multiply_columns<Sum, 1>(work, out, left, right, column);
        }
    }
}

// Narrow reals add up in float64, because a running float32 sum stalls at 2^24 terms.
void multiply_members_by_type(const Multiplication& work) {
    switch (work.type()) {
        case DType::float32:
            return multiply_members<float, double>(work);
        case DType::float64:
            return multiply_members<double>(work);
        case DType::complex64:
            return multiply_members<std::complex<float>, std::complex<double>>(work);
        case DType::complex128:
            return multiply_members<std::complex<double>>(work);
        default:
            // Unsigned arithmetic wraps, and gives the bits of the signed result too.
            return multiply_members<std::uint64_t>(work);
    }
}

}  // namespace

void multiply_on_host(const Multiplication& work) {
    for_each_part(work, 1, multiply_members_by_type);
}

}  // namespace pinion
