#include "array/linalg/equations.hpp"

#include <limits>
#include <numeric>
#include <optional>
#include <vector>

#include "array/linalg/lapack.hpp"
#include "array/linalg/matrix.hpp"
#include "array/linalg/operands.hpp"
#include "array/linalg/scaling.hpp"

namespace pinion {
namespace {

constexpr double epsilon = std::numeric_limits<double>::epsilon();

/// The equations `a * x = b`, all finite. Each method that succeeds fills `x`.
template <class T>
class Equations {
public:
    Equations(const Matrix<T>& a, const Matrix<T>& b, const Matrix<T>& x)
        : a_(a),
          b_(b),
          x_(x),
          factors_(a.rows(), a.columns()),
          sides_(std::max(a.rows(), a.columns()), b.columns()) {}

    /// For a square matrix. Fails if a relative change of `rounding` could make it singular.
    bool eliminate(double rounding) const {
        const std::optional<char> triangle = triangle_of(a_);
        return eliminate_in_best_scaling(rounding, [&](Balance balance, double needed) {
            const MatrixScaling scaling = balanced(a_, balance);
            return triangle ? Elimination{substitute_scaled(scaling, *triangle, needed), true}
                            : Elimination{eliminate_scaled(scaling, needed), scaling.is_mild()};
        });
    }

    /// Fails unless one scaling shows the rank to be full. The threshold is as for `fit`.
    bool fit_full_rank(Balance balance, double negligible) const {
        return fit_scaled(harmless_part(balanced(a_, balance)), negligible) == full_rank();
    }

    /// Directions in which the matrix is smaller than the fraction `negligible` do not count.
    void fit(double negligible) const {
        if (fit_full_rank(balances.front(), negligible)) {
            return;
        }
        MatrixScaling best = balanced(a_, balances.front());
        int rank = 0;
        for (const Balance balance : balances) {
            const MatrixScaling scaling = balanced(a_, balance);
            if (const int found = fit_scaled(scaling, negligible * margin_for(balance));
                found > rank) {
                rank = found;
                best = scaling;
            }
        }
        if (rank == full_rank() &&
            fit_full_rank(Balance::geometric, std::numeric_limits<double>::min())) {
            return;
        }
        // Scaling now changes which solution is the least, so use no more of it than the rank
        // needs.
        for (const MatrixScaling& scaling : {best.of_nothing(), best.of_columns_alone(), best}) {
            if (fit_scaled(scaling, negligible) >= rank) {
                return;
            }
        }
    }

private:
    int full_rank() const { return std::min(a_.rows(), a_.columns()); }

    /// What does not change the solution if the rank is full.
    MatrixScaling harmless_part(const MatrixScaling& scaling) const {
        return a_.rows() >= a_.columns() ? scaling.of_columns_alone() : scaling.of_rows_alone();
    }

    /// These two give the reciprocal of the condition number, and fail if it is below `needed`.
    double eliminate_scaled(const MatrixScaling& scaling, double needed) const {
        const int n = a_.rows();
        load(scaling, rows_by_size(a_, scaling));
        const double norm = PINION_LAPACK_FOR(T, lange, '1', n, n, factors_.data(), n);
        std::vector<lapack_int> pivots(n);
        double reciprocal_condition = 0;
        if (PINION_LAPACK_FOR(T, getrf, n, n, factors_.data(), n, pivots.data()) != 0 ||
            PINION_LAPACK_FOR(T, gecon, '1', n, factors_.data(), n, norm, &reciprocal_condition) !=
                0 ||
            !(reciprocal_condition >= needed)) {
            return 0;
        }
        check_lapack(PINION_LAPACK_FOR(T, getrs, 'N', n, sides_.columns(), factors_.data(), n,
                                       pivots.data(), sides_.data(), n),
                     "the solution");
        store(scaling);
        return reciprocal_condition;
    }

    double substitute_scaled(const MatrixScaling& scaling, char triangle, double needed) const {
        const int n = a_.rows();
        std::vector<int> order(n);
        std::iota(order.begin(), order.end(), 0);
        load(scaling, order);
        double reciprocal_condition = 0;
        if (PINION_LAPACK_FOR(T, trcon, '1', triangle, 'N', n, factors_.data(), n,
                              &reciprocal_condition) != 0 ||
            !(reciprocal_condition >= needed)) {
            return 0;
        }
        check_lapack(PINION_LAPACK_FOR(T, trtrs, triangle, 'N', 'N', n, sides_.columns(),
                                       factors_.data(), n, sides_.data(), n),
                     "the solution");
        store(scaling);
        return reciprocal_condition;
    }

    /// Gives the rank that it found.
    int fit_scaled(const MatrixScaling& scaling, double negligible) const {
        // Reflections keep the digits of small rows only if the large ones come first.
        load(scaling, rows_by_size(a_, scaling));
        std::vector<lapack_int> pivots(a_.columns());
        lapack_int rank = 0;
        check_lapack(PINION_LAPACK_FOR(T, gelsy, a_.rows(), a_.columns(), sides_.columns(),
                                       factors_.data(), a_.rows(), sides_.data(), sides_.rows(),
                                       pivots.data(), negligible, &rank),
                     "the least-squares solution");
        store(scaling);
        return rank;
    }

    void load(const MatrixScaling& scaling, const std::vector<int>& order) const {
        const auto load_column = [&](std::span<T> from, int exponent, std::span<T> to) {
            std::transform(order.begin(), order.end(), to.begin(), [&](int i) {
                return times_power_of_two(from[i], scaling.rows[i] + exponent);
            });
        };
        for (int j = 0; j < a_.columns(); ++j) {
            load_column(a_.column(j), scaling.columns[j], factors_.column(j));
        }
        std::ranges::fill(sides_.elements(), T{});
        for (int j = 0; j < b_.columns(); ++j) {
            load_column(b_.column(j), 0, sides_.column(j));
        }
    }

    void store(const MatrixScaling& scaling) const {
        for (int j = 0; j < x_.columns(); ++j) {
            for (int i = 0; i < x_.rows(); ++i) {
                x_(i, j) = times_power_of_two(sides_(i, j), scaling.columns[i]);
            }
        }
    }

    const Matrix<T>& a_;
    const Matrix<T>& b_;
    const Matrix<T>& x_;
    // LAPACK overwrites these two, and puts each solution where its right-hand side was.
    Matrix<T> factors_;
    Matrix<T> sides_;
};

/// The farthest that an element lies from the first.
template <class T>
double reach_of(std::span<T> column) {
    double reach = 0;
    for (const T element : column) {
        reach = std::max(reach, std::abs(element - column[0]));
    }
    return reach;
}

/// A column far from zero, such as one of time stamps, is nearly a multiple of a constant column.
/// Moving its offset to that one keeps its digits. Fails without such a pair, or without full rank.
template <class T>
bool fit_without_offsets(const Matrix<T>& a, const Matrix<T>& b, const Matrix<T>& x,
                         double negligible, double rounding) {
    // A column that varies by fewer roundings than this may be a constant that was computed.
    constexpr double least_roundings = 16;
    std::optional<int> constant;
    std::vector<int> distant;
    for (int j = 0; j < a.columns(); ++j) {
        const double offset = std::abs(a(0, j));
        const double reach = reach_of(a.column(j));
        if (reach == 0 && offset > 0) {
            constant = j;
        } else if (reach < offset / 2 && reach > least_roundings * rounding * offset) {
            distant.push_back(j);
            // Its elements were rounded at the size of the offset.
            negligible = std::max(negligible, rounding * offset / reach);
        }
    }
    if (!constant || distant.empty()) {
        return false;
    }
    const Matrix<T> moved(a.rows(), a.columns());
    std::ranges::copy(a.elements(), moved.data());
    for (const int j : distant) {
        for (T& element : moved.column(j)) {
            element -= a(0, j);
        }
    }
    if (!Equations<T>(moved, b, x).fit_full_rank(Balance::columns_first, negligible)) {
        return false;
    }
    for (int k = 0; k < x.columns(); ++k) {
        for (const int j : distant) {
            x(*constant, k) -= a(0, j) * x(j, k) / a(0, * constant);
        }
    }
    return true;
}

/// Whether each equation holds to within `tolerance` of the size of its terms.
template <class T>
bool is_solution(const Matrix<T>& a, const Matrix<T>& b, const Matrix<T>& x, double tolerance) {
    for (int k = 0; k < b.columns(); ++k) {
        double largest = 0;
        for (const T& unknown : x.column(k)) {
            largest = std::max(largest, std::abs(unknown));
        }
        for (int i = 0; i < a.rows(); ++i) {
            T residual = b(i, k);
            double size = std::abs(residual);
            for (int j = 0; j < a.columns(); ++j) {
                residual -= a(i, j) * x(j, k);
                size += std::abs(a(i, j)) * (std::abs(x(j, k)) + tolerance * largest);
            }
            if (std::abs(residual) > tolerance * size) {
                return false;
            }
        }
    }
    return true;
}

template <class T>
Array solve_as(const Array& a, const Array& b, IfSingular if_singular) {
    const Matrix<T> coefficients(a);
    const Matrix<T> sides(b);
    const int rows = coefficients.rows();
    const int unknowns = coefficients.columns();
    const bool finite = all_finite(coefficients.elements());

    // LAPACK never sees NaN or Inf.
    std::vector<bool> defined(sides.columns());
    for (int j = 0; j < sides.columns(); ++j) {
        defined[j] = finite && all_finite(sides.column(j));
        if (!defined[j]) {
            std::ranges::fill(sides.column(j), T{});
        }
    }
    const Matrix<T> x(unknowns, sides.columns());
    const Equations<T> equations(coefficients, sides, x);
    const double rounding = rounding_of(a.type());
    if (finite && (rows != unknowns || !equations.eliminate(rounding))) {
        if (rows == unknowns && if_singular == IfSingular::refuse) {
            refuse_singular(a.type());
        }
        // Neither the errors of factoring nor those that the elements came with are rank.
        const double negligible = std::max(epsilon * std::max(rows, unknowns), 4 * rounding);
        if (rows <= unknowns ||
            !fit_without_offsets(coefficients, sides, x, negligible, rounding)) {
            equations.fit(negligible);
        }
        if (rows == unknowns && if_singular == IfSingular::solve_or_refuse &&
            !is_solution(coefficients, sides, x, std::sqrt(rounding))) {
            refuse_singular(a.type());
        }
    }

    Array result(dtype_of<T>(), {unknowns, x.columns()});
    T* solutions = result.writable_host_data<T>();
    for (int j = 0; j < x.columns(); ++j) {
        for (int i = 0; i < unknowns; ++i) {
            solutions[i * x.columns() + j] = defined[j] ? x(i, j) : T(std::nan(""));
        }
    }
    return result;
}

}  // namespace

Array solve_on_host(const Array& a, const Array& b, IfSingular if_singular) {
    const bool has_parts = is_complex(a.type()) || is_complex(b.type());
    return (has_parts ? solve_as<Complex> : solve_as<double>)(a, b, if_singular);
}

void refuse_singular(DType type) {
    throw Error({"ARITH", "SINGULAR"},
                "the matrix is singular to the precision of {}: pinv(a) gives its pseudo-inverse, "
                "and pinv(a) * b the least-squares solution of least norm",
                part_type(type) == DType::float32 ? "float32" : "float64");
}

}  // namespace pinion
