#include "array/linalg/host_decompositions.hpp"

#include <numeric>

#include "array/linalg/lapack.hpp"
#include "array/linalg/matrix.hpp"

namespace pinion::lapack {
namespace {

template <class T>
Parts lu_of(const Matrix<T>& a) {
    std::vector<lapack_int> swaps(std::min(a.rows(), a.columns()));
    const lapack_int status =
        PINION_LAPACK_FOR(T, getrf, a.rows(), a.columns(), a.data(), a.rows(), swaps.data());
    // A positive status only tells of a zero pivot.
    check_lapack(std::min(status, 0), "the LU decomposition");
    const Array order(DType::int32, {a.rows()});
    auto* rows = order.writable_host_data<std::int32_t>();
    std::iota(rows, rows + a.rows(), 0);
    for (std::size_t i = 0; i < swaps.size(); ++i) {
        std::swap(rows[i], rows[swaps[i] - 1]);
    }
    return {a.array(), order};
}

template <class T>
Parts cholesky_of(const Matrix<T>& a) {
    if (PINION_LAPACK_FOR(T, potrf, 'L', a.rows(), a.data(), a.rows()) != 0) {
        a(0, 0) = std::nan("");
    }
    for (int j = 0; j < a.columns(); ++j) {
        std::ranges::fill(a.column(j).first(j), T{});
    }
    return {a.array()};
}

template <class T>
Parts qr_of(const Matrix<T>& a, std::int64_t columns) {
    const int m = a.rows();
    const int count = std::min(m, a.columns());
    const Matrix<T> q(m, columns);
    const Matrix<T> r(columns, a.columns());
    std::vector<T> factors(count);
    check_lapack(PINION_LAPACK_FOR(T, geqrf, m, a.columns(), a.data(), m, factors.data()),
                 "the QR decomposition");
    for (int j = 0; j < a.columns(); ++j) {
        std::copy_n(&a(0, j), std::min(j + 1, count), &r(0, j));
    }
    std::copy_n(a.data(), m * count, q.data());
    check_lapack(
        PINION_LAPACK_EITHER(T, dorgqr, zungqr, m, q.columns(), count, q.data(), m, factors.data()),
        "the QR decomposition");
    return {q.array(), r.array()};
}

char job(Vectors vectors) {
    return vectors == Vectors::compute ? 'V' : 'N';
}

/// A side of a matrix of vectors, which is only a placeholder when they are omitted.
int side(Vectors vectors, int n) {
    return vectors == Vectors::compute ? n : 1;
}

template <class T>
Parts hermitian_eigen_of(const Matrix<T>& a, Vectors vectors) {
    const int n = a.rows();
    const Matrix<double> values(n, 1);
    check_lapack(
        PINION_LAPACK_EITHER(T, dsyevd, zheevd, job(vectors), 'L', n, a.data(), n, values.data()),
        "the eigenvalues");
    return {values.vector(), a.array()};
}

/// LAPACK packs the vectors of a conjugate pair as a column of real and one of imaginary parts.
Array unpack_pairs(const Matrix<double>& packed, const Matrix<double>& imaginary_values) {
    const Matrix<Complex> vectors(packed.array());
    for (int j = 0; j + 1 < packed.columns(); ++j) {
        if (imaginary_values(j, 0) > 0) {
            for (int i = 0; i < packed.rows(); ++i) {
                vectors(i, j) = {packed(i, j), packed(i, j + 1)};
                vectors(i, j + 1) = std::conj(vectors(i, j));
            }
        }
    }
    return vectors.array();
}

Parts eigen_of(const Matrix<double>& a, Vectors vectors) {
    const int n = a.rows();
    const Matrix<double> real(n, 1);
    const Matrix<double> imaginary(n, 1);
    const Matrix<double> right(side(vectors, n), side(vectors, n));
    check_lapack(PINION_LAPACK(dgeev, 'N', job(vectors), n, a.data(), n, real.data(),
                               imaginary.data(), nullptr, 1, right.data(), right.rows()),
                 "the eigenvalues");

    const Matrix<Complex> values(n, 1);
    bool all_real = true;
    for (int i = 0; i < n; ++i) {
        values(i, 0) = {real(i, 0), imaginary(i, 0)};
        all_real = all_real && imaginary(i, 0) == 0;
    }
    if (all_real) {
        return {real.vector(), right.array()};
    }
    return {values.vector(), unpack_pairs(right, imaginary)};
}

Parts eigen_of(const Matrix<Complex>& a, Vectors vectors) {
    const int n = a.rows();
    const Matrix<Complex> values(n, 1);
    const Matrix<Complex> right(side(vectors, n), side(vectors, n));
    check_lapack(PINION_LAPACK(zgeev, 'N', job(vectors), n, a.data(), n, values.data(), nullptr, 1,
                               right.data(), right.rows()),
                 "the eigenvalues");
    return {values.vector(), right.array()};
}

template <class T>
Parts svd_of(const Matrix<T>& a, Vectors vectors, Span span) {
    const int m = a.rows();
    const int n = a.columns();
    const Matrix<double> values(std::min(m, n), 1);
    const bool is_full = span == Span::full;
    const Matrix<T> left(side(vectors, m), side(vectors, is_full ? m : values.rows()));
    const Matrix<T> right(side(vectors, is_full ? n : values.rows()), side(vectors, n));
    const char which = vectors == Vectors::omit ? 'N' : is_full ? 'A' : 'S';
    check_lapack(PINION_LAPACK_FOR(T, gesdd, which, m, n, a.data(), m, values.data(), left.data(),
                                   left.rows(), right.data(), right.rows()),
                 "the singular values");
    return {values.vector(), left.array(), right.array()};
}

template <class T>
Parts schur_of(const Matrix<T>& a) {
    const int n = a.rows();
    const Matrix<T> z(n, n);
    const Matrix<T> values(n, 2);
    lapack_int selected = 0;
    lapack_int status = 0;
    if constexpr (std::is_same_v<T, double>) {
        status = PINION_LAPACK(dgees, 'V', 'N', nullptr, n, a.data(), n, &selected, &values(0, 0),
                               &values(0, 1), z.data(), n);
    } else {
        status = PINION_LAPACK(zgees, 'V', 'N', nullptr, n, a.data(), n, &selected, values.data(),
                               z.data(), n);
    }
    check_lapack(status, "the Schur form");
    return {z.array(), a.array()};
}

double conjugate(double value) {
    return value;
}

Complex conjugate(Complex value) {
    return std::conj(value);
}

/// Applies the reflection `I - v * v' / v[0]` to `x`.
template <class T>
void reflect(std::span<T> v, std::span<T> x) {
    T projection{};
    for (std::size_t i = 0; i < v.size(); ++i) {
        projection += conjugate(v[i]) * x[i];
    }
    projection /= v[0];
    for (std::size_t i = 0; i < v.size(); ++i) {
        x[i] -= projection * v[i];
    }
}

// Scripts apply these reflections themselves, and LAPACK's complex ones are of another form.
template <class T>
Parts packed_qr_of(const Matrix<T>& a) {
    const Matrix<T> diagonal(a.columns(), 1);
    for (int k = 0; k < a.columns(); ++k) {
        const std::span<T> v = a.column(k).subspan(k);
        const int length = a.rows() - k;
        const double norm = PINION_LAPACK_FOR(T, lange, 'F', length, 1, v.data(), length);
        if (norm <= 0) {
            continue;
        }
        // With the phase of the first element, adding 1 to it below cancels no digits.
        const T scale = v[0] == T{} ? T(norm) : v[0] / std::abs(v[0]) * norm;
        for (T& element : v) {
            element /= scale;
        }
        v[0] += 1;
        for (int j = k + 1; j < a.columns(); ++j) {
            reflect(v, a.column(j).subspan(k));
        }
        diagonal(k, 0) = -scale;
    }
    return {a.array(), diagonal.vector()};
}

/// Calls `decompose` with a working copy of `a`, real or complex as it is.
template <class Decompose>
Parts with_matrix(const Array& a, const Decompose& decompose) {
    return is_complex(a.type()) ? decompose(Matrix<Complex>(a)) : decompose(Matrix<double>(a));
}

}  // namespace

Parts packed_lu(const Array& a) {
    return with_matrix(a, [](const auto& matrix) { return lu_of(matrix); });
}

Array cholesky(const Array& a) {
    return with_matrix(a, [](const auto& matrix) { return cholesky_of(matrix); })[0];
}

Parts qr(const Array& a, std::int64_t columns) {
    return with_matrix(a, [&](const auto& matrix) { return qr_of(matrix, columns); });
}

Parts packed_qr(const Array& a) {
    return with_matrix(a, [](const auto& matrix) { return packed_qr_of(matrix); });
}

Parts hermitian_eigen(const Array& a, Vectors vectors) {
    return with_matrix(a, [&](const auto& matrix) { return hermitian_eigen_of(matrix, vectors); });
}

Parts eigen(const Array& a, Vectors vectors) {
    return with_matrix(a, [&](const auto& matrix) { return eigen_of(matrix, vectors); });
}

Parts svd(const Array& a, Vectors vectors, Span span) {
    return with_matrix(a, [&](const auto& matrix) { return svd_of(matrix, vectors, span); });
}

Parts schur(const Array& a) {
    return with_matrix(a, [](const auto& matrix) { return schur_of(matrix); });
}

}  // namespace pinion::lapack
