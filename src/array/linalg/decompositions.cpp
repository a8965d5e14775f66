#include "array/linalg/decompositions.hpp"

#include "array/linalg/lapack.hpp"
#include "array/linalg/matrix.hpp"
#include "array/shape/views.hpp"

namespace pinion {
namespace {

using Parts = std::vector<Array>;

/// LAPACK's iterations may never end on NaN, and its argument checks stop the process.
template <class T>
void require_finite(const Matrix<T>& matrix) {
    if (!all_finite(matrix.elements())) {
        throw Error({"VALUE", "RANGE"}, "can't decompose a matrix that holds NaN or Inf");
    }
}

Parts finished(const Array& operand, Parts parts, Vectors vectors = Vectors::compute) {
    if (vectors == Vectors::omit) {
        parts.erase(parts.begin() + 1, parts.end());
    }
    for (Array& part : parts) {
        part = in_precision_of(operand.type(), part);
        if (operand.shape() == Shape{1}) {
            part = flat(part);
        }
    }
    return parts;
}

char job(Vectors vectors) {
    return vectors == Vectors::compute ? 'V' : 'N';
}

/// The side of a square matrix of vectors, which is only a placeholder when they are omitted.
int side(Vectors vectors, int n) {
    return vectors == Vectors::compute ? n : 1;
}

bool is_symmetric(const Matrix<double>& a) {
    for (int j = 0; j < a.columns(); ++j) {
        for (int i = 0; i < j; ++i) {
            if (a(i, j) != a(j, i)) {
                return false;
            }
        }
    }
    return true;
}

// The general method could round repeated values into complex pairs, with skew vectors.
Parts symmetric_eigen(const Matrix<double>& a, Vectors vectors) {
    const int n = a.rows();
    const Matrix<double> values(n, 1);
    check_lapack(PINION_LAPACK(dsyevd, job(vectors), 'L', n, a.data(), n, values.data()),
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

Parts eigen(const Matrix<double>& a, Vectors vectors) {
    require_finite(a);
    if (is_symmetric(a)) {
        return symmetric_eigen(a, vectors);
    }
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

Parts eigen(const Matrix<Complex>& a, Vectors vectors) {
    require_finite(a);
    const int n = a.rows();
    const Matrix<Complex> values(n, 1);
    const Matrix<Complex> right(side(vectors, n), side(vectors, n));
    check_lapack(PINION_LAPACK(zgeev, 'N', job(vectors), n, a.data(), n, values.data(), nullptr, 1,
                               right.data(), right.rows()),
                 "the eigenvalues");
    return {values.vector(), right.array()};
}

template <class T>
Parts singular_values(const Matrix<T>& a, Vectors vectors) {
    require_finite(a);
    const int m = a.rows();
    const int n = a.columns();
    const Matrix<double> values(std::min(m, n), 1);
    const Matrix<T> left(side(vectors, m), side(vectors, m));
    const Matrix<T> right(side(vectors, n), side(vectors, n));
    const char which = vectors == Vectors::compute ? 'A' : 'N';
    check_lapack(PINION_LAPACK_FOR(T, gesdd, which, m, n, a.data(), m, values.data(), left.data(),
                                   left.rows(), right.data(), right.rows()),
                 "the singular values");
    return {values.vector(), left.array(), right.array()};
}

template <class T>
Parts schur(const Matrix<T>& a) {
    require_finite(a);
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
Parts packed_qr(const Matrix<T>& a) {
    require_finite(a);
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

Parts eigen_decomposition(const Array& a, Vectors vectors) {
    square_size(a);
    const auto decompose = [&](const auto& matrix) { return eigen(matrix, vectors); };
    return finished(a, with_matrix(a, decompose), vectors);
}

Parts singular_value_decomposition(const Array& a, Vectors vectors) {
    const auto decompose = [&](const auto& matrix) { return singular_values(matrix, vectors); };
    return finished(a, with_matrix(a, decompose), vectors);
}

Parts schur_decomposition(const Array& a) {
    square_size(a);
    return finished(a, with_matrix(a, [](const auto& matrix) { return schur(matrix); }));
}

Parts packed_qr_decomposition(const Array& a) {
    if (const MatrixSize size = matrix_size(a); size.rows < size.columns) {
        throw Error({"VALUE", "SHAPE"}, "expected no more columns than rows but got shape {}",
                    describe(a.shape()));
    }
    Parts parts = with_matrix(a, [](const auto& matrix) { return packed_qr(matrix); });
    parts[0] = reshape(parts[0], a.shape());
    return finished(a, std::move(parts));
}

}  // namespace pinion
