#include "array/linalg/scaling.hpp"

#include <limits>
#include <numeric>

namespace pinion {
namespace {

constexpr int no_exponent = std::numeric_limits<int>::min();

/// As `ilogb`, without a call for a normal number.
int exponent_of(double size) {
    const auto biased = static_cast<int>(std::bit_cast<std::uint64_t>(size) >> mantissa_bits);
    return biased != 0 ? biased - exponent_bias : std::ilogb(size);
}

/// Calls `visit` with the row, the column and the exponent of each element that is not zero.
template <class T, class Visit>
void for_each_exponent(const Matrix<T>& a, const Visit& visit) {
    for (int j = 0; j < a.columns(); ++j) {
        for (int i = 0; i < a.rows(); ++i) {
            if (const T element = a(i, j); element != T{}) {
                const double size =
                    std::max(std::abs(std::real(element)), std::abs(std::imag(element)));
                visit(i, j, exponent_of(size));
            }
        }
    }
}

enum class Each : bool { row, column };

/// The exponent of the largest scaled element of each row, or of each column.
template <class T>
std::vector<int> largest_exponents(const Matrix<T>& a, const MatrixScaling& scaling, Each of) {
    std::vector<int> largest(of == Each::row ? a.rows() : a.columns(), no_exponent);
    for_each_exponent(a, [&](int i, int j, int exponent) {
        int& so_far = largest[of == Each::row ? i : j];
        so_far = std::max(so_far, exponent + scaling.rows[i] + scaling.columns[j]);
    });
    return largest;
}

template <class T>
void normalise_lines(const Matrix<T>& a, MatrixScaling& scaling, Each lines) {
    const std::vector<int> largest = largest_exponents(a, scaling, lines);
    std::vector<int>& exponents = lines == Each::row ? scaling.rows : scaling.columns;
    for (std::size_t k = 0; k < largest.size(); ++k) {
        exponents[k] -= largest[k] == no_exponent ? 0 : largest[k];
    }
}

/// The exponents for the columns with which every row and column can have a geometric mean of 1,
/// zeros apart. A full matrix needs one sweep, and a sparse one more.
template <class T>
std::vector<int> geometric_exponents(const Matrix<T>& a) {
    std::vector<double> rows(a.rows());
    std::vector<double> columns(a.columns());
    const auto centre = [&](std::vector<double>& exponents, Each lines) {
        std::vector<double> sums(exponents.size());
        std::vector<int> counts(exponents.size());
        for_each_exponent(a, [&](int i, int j, int exponent) {
            const int line = lines == Each::row ? i : j;
            sums[line] += exponent + rows[i] + columns[j];
            ++counts[line];
        });
        double largest_move = 0;
        for (std::size_t k = 0; k < exponents.size(); ++k) {
            const double move = sums[k] / std::max(counts[k], 1);
            exponents[k] -= move;
            largest_move = std::max(largest_move, std::abs(move));
        }
        return largest_move;
    };
    for (int sweep = 0; sweep < most_balancing_sweeps; ++sweep) {
        centre(rows, Each::row);
        if (centre(columns, Each::column) < settled_exponent) {
            break;
        }
    }
    std::vector<int> rounded(columns.size());
    std::transform(columns.begin(), columns.end(), rounded.begin(),
                   [](double exponent) { return static_cast<int>(std::lround(exponent)); });
    return rounded;
}

}  // namespace

bool MatrixScaling::is_mild() const {
    constexpr int mild_span = 8;
    const auto span_of = [](const std::vector<int>& exponents) {
        return std::ranges::max(exponents) - std::ranges::min(exponents);
    };
    return span_of(rows) + span_of(columns) <= mild_span;
}

bool eliminate_in_best_scaling(double rounding,
                               const std::function<Elimination(Balance, double needed)>& attempt) {
    // Where the sizes differ much, a poor condition may be the scaling's fault.
    constexpr double good_enough = 1e-3;
    double best = 0;
    for (const Balance balance : balances) {
        const double needed = std::max(rounding * margin_for(balance), 2 * best);
        const Elimination result = attempt(balance, needed);
        best = result.reciprocal_condition >= needed ? result.reciprocal_condition : best;
        if (best >= good_enough || (best > 0 && result.is_settled)) {
            break;
        }
    }
    return best > 0;
}

template <class T>
MatrixScaling balanced(const Matrix<T>& a, Balance balance) {
    MatrixScaling scaling{std::vector<int>(a.rows()), std::vector<int>(a.columns())};
    if (balance == Balance::columns_first) {
        normalise_lines(a, scaling, Each::column);
    } else if (balance == Balance::geometric) {
        scaling.columns = geometric_exponents(a);
    }
    normalise_lines(a, scaling, Each::row);
    normalise_lines(a, scaling, Each::column);
    return scaling;
}

template <class T>
std::vector<int> rows_by_size(const Matrix<T>& a, const MatrixScaling& scaling) {
    const std::vector<int> sizes = largest_exponents(a, scaling, Each::row);
    std::vector<int> order(sizes.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](int i, int k) { return sizes[i] > sizes[k]; });
    return order;
}

template MatrixScaling balanced(const Matrix<double>&, Balance);
template MatrixScaling balanced(const Matrix<Complex>&, Balance);
template std::vector<int> rows_by_size(const Matrix<double>&, const MatrixScaling&);
template std::vector<int> rows_by_size(const Matrix<Complex>&, const MatrixScaling&);

}  // namespace pinion
