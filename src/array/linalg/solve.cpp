#include "array/linalg/solve.hpp"

#include <limits>
#include <vector>

#include "array/linalg/lapack.hpp"
#include "array/linalg/matrix.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"

namespace pinion {
namespace {

constexpr double epsilon = std::numeric_limits<double>::epsilon();

template <class T>
void scale_rows(const Matrix<T>& matrix, const std::vector<double>& factors) {
    for (int j = 0; j < matrix.columns(); ++j) {
        for (int i = 0; i < matrix.rows(); ++i) {
            matrix(i, j) *= factors[i];
        }
    }
}

/// Turns `x` from the right-hand sides into the solutions. If `a` is singular to working
/// precision, gives false and leaves `x` alone. Either way `a` is overwritten.
template <class T>
bool solve_by_elimination(const Matrix<T>& a, const Matrix<T>& x) {
    const int n = a.rows();

    // Scaling by powers of two is exact, and keeps a mix of units from looking like singularity.
    std::vector<double> row_factors(n);
    std::vector<double> column_factors(n);
    double unused = 0;
    double largest = 0;
    if (PINION_LAPACK_FOR(T, geequb, n, n, a.data(), n, row_factors.data(), column_factors.data(),
                          &unused, &unused, &largest) != 0) {
        return false;
    }
    scale_rows(a, row_factors);
    double norm = 0;
    for (int j = 0; j < n; ++j) {
        double column_norm = 0;
        for (T& element : a.column(j)) {
            element *= column_factors[j];
            column_norm += std::abs(element);
        }
        norm = std::max(norm, column_norm);
    }

    std::vector<lapack_int> pivots(n);
    double reciprocal_condition = 0;
    if (PINION_LAPACK_FOR(T, getrf, n, n, a.data(), n, pivots.data()) != 0 ||
        PINION_LAPACK_FOR(T, gecon, '1', n, a.data(), n, norm, &reciprocal_condition) != 0 ||
        reciprocal_condition < epsilon) {
        return false;
    }
    scale_rows(x, row_factors);
    check_lapack(
        PINION_LAPACK_FOR(T, getrs, 'N', n, x.columns(), a.data(), n, pivots.data(), x.data(), n),
        "the solution");
    scale_rows(x, column_factors);
    return true;
}

template <class T>
void solve_by_least_squares(const Matrix<T>& a, const Matrix<T>& x) {
    std::vector<lapack_int> pivots(a.columns());
    const double negligible = epsilon * x.rows();
    lapack_int rank = 0;
    check_lapack(PINION_LAPACK_FOR(T, gelsy, a.rows(), a.columns(), x.columns(), a.data(), a.rows(),
                                   x.data(), x.rows(), pivots.data(), negligible, &rank),
                 "the least-squares solution");
}

template <class T>
Array solve_as(const Array& a, const Array& b) {
    const Matrix<T> coefficients(a);
    const Matrix<T> sides(b);
    const int unknowns = coefficients.columns();
    const bool finite = all_finite(coefficients.elements());

    // LAPACK puts each solution where its right-hand side was. It never sees NaN or Inf.
    const Matrix<T> x(std::max(sides.rows(), unknowns), sides.columns());
    for (int j = 0; j < sides.columns(); ++j) {
        if (all_finite(sides.column(j))) {
            std::copy_n(sides.column(j).begin(), sides.rows(), x.column(j).begin());
        }
    }
    if (finite && sides.rows() != unknowns) {
        solve_by_least_squares(coefficients, x);
    } else if (finite && !solve_by_elimination(coefficients, x)) {
        solve_by_least_squares(Matrix<T>(a), x);
    }

    Array result(dtype_of<T>(), b.rank() == 1 ? Shape{unknowns} : Shape{unknowns, x.columns()});
    T* solutions = result.writable_host_data<T>();
    for (int j = 0; j < x.columns(); ++j) {
        const bool defined = finite && all_finite(sides.column(j));
        for (int i = 0; i < unknowns; ++i) {
            solutions[i * x.columns() + j] = defined ? x(i, j) : T(std::nan(""));
        }
    }
    return result;
}

}  // namespace

Array solve(const Array& a, const Array& b) {
    const int equations = matrix_size(a).rows;
    if (matrix_size(b).rows != equations) {
        throw Error({"VALUE", "SHAPE"}, "can't solve with shapes {} and {}: {} rows but {}",
                    describe(a.shape()), describe(b.shape()), equations, b.extent(0));
    }
    const DType type = common_type(a, b);
    return in_precision_of(type,
                           is_complex(type) ? solve_as<Complex>(a, b) : solve_as<double>(a, b));
}

Array inverse(const Array& a) {
    const int n = square_size(a);
    const Matrix<double> identity(n, n);
    for (int i = 0; i < n; ++i) {
        identity(i, i) = 1;
    }
    return in_precision_of(a.type(),
                           solve(a, a.rank() == 1 ? identity.vector() : identity.array()));
}

Line fit_line(const Array& x, const Array& y) {
    if (x.rank() != 1 || x.shape() != y.shape()) {
        throw Error({"VALUE", "SHAPE"},
                    "expected two vectors of one length but got shapes {} and {}",
                    describe(x.shape()), describe(y.shape()));
    }
    if (x.size() == 0) {
        throw Error({"VALUE", "EMPTY"}, "can't fit a line to no points");
    }
    const DType type = inexact_type(promote(x.type(), y.type()));
    if (is_complex(type)) {
        throw Error({"VALUE", "TYPE"}, "can't fit a line to complex numbers");
    }
    // Centring first keeps the digits when the points are far from the origin.
    const Array mean_x = mean(cast(x, type), {0});
    const Array mean_y = mean(cast(y, type), {0});
    const Array dx = cast(x, type) - mean_x;
    const Array dy = cast(y, type) - mean_y;
    const double slope = reduce_all(Reduction::sum, dx * dy).as<double>() /
                         reduce_all(Reduction::sum, dx * dx).as<double>();
    return {Scalar(mean_y.item().as<double>() - slope * mean_x.item().as<double>()), Scalar(slope)};
}

}  // namespace pinion
