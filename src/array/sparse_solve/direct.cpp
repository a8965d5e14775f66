#include "array/sparse_solve/direct.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numeric>
#include <random>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/operations/precision.hpp"
#include "array/reduce/reduce.hpp"
#include "array/shape/create.hpp"
#include "array/shape/join.hpp"
#include "array/shape/rearrange.hpp"
#include "array/shape/views.hpp"
#include "array/sparse/assemble.hpp"
#include "array/sparse/support.hpp"
#include "array/sparse_solve/checks.hpp"
#include "array/sparse_solve/suitesparse.hpp"

namespace pinion {
namespace {

using Reals = std::vector<double>;

DType double_type(DType type) {
    return is_complex(type) ? DType::complex128 : DType::float64;
}

template <class Element, class Stored>
std::vector<Element> elements_on_host(const Array& array) {
    const Array dense = dense_on_host(array);
    const auto* const first = dense.host_data<Stored>();
    return {first, first + dense.bytes() / sizeof(Stored)};
}

// The columns of a matrix are the rows of its transpose.
CompressedColumns compress_columns(std::int64_t order, const Triplets& entries) {
    const SparseMatrix swapped =
        assemble({order, order}, {entries.columns, entries.rows, entries.values});
    return {elements_on_host<std::int64_t, std::uint32_t>(swapped.starts()),
            elements_on_host<std::int64_t, std::uint32_t>(swapped.columns()),
            elements_on_host<double, double>(swapped.values()), is_complex(swapped.type())};
}

// Calls `visit(row, column, parts)` for each entry, with its one or two doubles.
template <class Visit>
void for_each_entry(CompressedColumns& matrix, const Visit& visit) {
    const std::size_t parts = matrix.is_complex ? 2 : 1;
    for (std::int64_t column = 0; column < matrix.order(); ++column) {
        for (std::int64_t at = matrix.starts[column]; at < matrix.starts[column + 1]; ++at) {
            visit(matrix.rows[at], column, std::span(&matrix.values[at * parts], parts));
        }
    }
}

double largest_part(std::span<const double> parts) {
    return std::max(std::abs(parts.front()), std::abs(parts.back()));
}

bool is_hermitian(CompressedColumns& matrix) {
    // If it is, a walk down the columns meets each row's entries in the order of that column's.
    std::vector<std::int64_t> next = matrix.starts;
    bool is_mirrored = true;
    for_each_entry(matrix, [&](std::int64_t row, std::int64_t column, std::span<double> parts) {
        const std::int64_t twin = next[row]++;
        is_mirrored = is_mirrored && twin < matrix.starts[row + 1] && matrix.rows[twin] == column &&
                      matrix.values[twin * parts.size()] == parts[0] &&
                      (parts.size() == 1 || matrix.values[2 * twin + 1] == -parts[1]);
    });
    return is_mirrored;
}

// Powers of two to multiply the rows and the columns by.
struct Scales {
    Reals rows;
    Reals columns;
};

// Ruiz's method: brings the largest entry of each row and column near 1, and keeps any symmetry.
Scales equilibrate(CompressedColumns& matrix) {
    // Each sweep halves the exponents.
    constexpr int most_sweeps = 12;
    const auto n = static_cast<std::size_t>(matrix.order());
    Scales total{Reals(n, 1), Reals(n, 1)};
    for (int sweep = 0; sweep < most_sweeps; ++sweep) {
        Scales step{Reals(n), Reals(n)};
        for_each_entry(matrix, [&](std::int64_t row, std::int64_t column, std::span<double> parts) {
            step.rows[row] = std::max(step.rows[row], largest_part(parts));
            step.columns[column] = std::max(step.columns[column], largest_part(parts));
        });
        bool has_changed = false;
        const auto turn_into_scale = [&](double& largest, double& so_far) {
            largest = largest > 0 ? std::ldexp(1.0, -std::ilogb(largest) / 2) : 1;
            so_far *= largest;
            has_changed = has_changed || largest != 1;
        };
        for (std::size_t i = 0; i < n; ++i) {
            turn_into_scale(step.rows[i], total.rows[i]);
            turn_into_scale(step.columns[i], total.columns[i]);
        }
        if (!has_changed) {
            break;
        }
        for_each_entry(matrix, [&](std::int64_t row, std::int64_t column, std::span<double> parts) {
            for (double& part : parts) {
                part = part * step.rows[row] * step.columns[column];
            }
        });
    }
    return total;
}

double largest_column_sum(CompressedColumns& matrix) {
    Reals sums(static_cast<std::size_t>(matrix.order()));
    for_each_entry(matrix, [&](std::int64_t /*row*/, std::int64_t column, std::span<double> parts) {
        sums[column] += largest_part(parts);
    });
    return std::ranges::max(sums);
}

// A square matrix, scaled and factored.
class SquareSolver {
public:
    explicit SquareSolver(CompressedColumns matrix)
        : parts_(matrix.is_complex ? 2 : 1), scales_(equilibrate(matrix)) {
        const double size = largest_column_sum(matrix);
        if (size > 0 && is_hermitian(matrix)) {
            factors_ = cholesky_factors(matrix);
        }
        if (size > 0 && !factors_) {
            factors_ = lu_factors(std::move(matrix));
        }
        if (factors_) {
            condition_ = size * size_of_inverse();
        }
    }

    /// An estimate for the scaled matrix. It may be infinite or NaN.
    double condition() const { return condition_; }

    /// Overwrites a vector of the matrix's type.
    void solve(double* vector) const {
        scale(vector, scales_.rows);
        factors_->solve(vector, false);
        scale(vector, scales_.columns);
    }

private:
    void scale(double* vector, const Reals& factors) const {
        for (std::size_t i = 0; i < parts_ * factors.size(); ++i) {
            vector[i] *= factors[i / parts_];
        }
    }

    // One step of the power method. Rounding seldom leaves a singular matrix with a pivot of zero,
    // and then only this tells that its solutions are noise.
    double size_of_inverse() const {
        Reals probe(parts_ * scales_.rows.size());
        std::minstd_rand random;
        std::ranges::generate(probe,
                              [&] { return std::uniform_real_distribution(-1.0, 1.0)(random); });
        const auto length = [&] {
            return std::sqrt(std::inner_product(probe.begin(), probe.end(), probe.begin(), 0.0));
        };
        factors_->solve(probe.data(), true);
        const double before = length();
        factors_->solve(probe.data(), false);
        return length() / before;
    }

    std::size_t parts_;
    Scales scales_;
    std::unique_ptr<Factors> factors_;
    double condition_ = std::numeric_limits<double>::infinity();
};

constexpr double augmenting_fraction = 1.0 / 1024;

// A rectangular matrix is solved through the Hermitian one [s I, a; a', 0], or [0, a; a', s I] if
// it is wide, whose last unknowns are x. The small s keeps its condition near that of `a`.
Triplets augmented(const Shape& shape, const Triplets& a) {
    const auto largest = reduce_all(Reduction::maximum, apply(op::abs, a.values)).as<double>();
    const Array places = shape[0] > shape[1] ? positions(shape[0]) : positions(shape[1]) + shape[0];
    const Array identity =
        full(Scalar(largest * augmenting_fraction).cast(a.values.type()), places.shape());
    const Array columns = a.columns + shape[0];
    const auto join = [](const Array& first, const Array& second, const Array& third) {
        return concatenate(concatenate(first, second, 0), third, 0);
    };
    return {join(a.rows, columns, places), join(columns, a.rows, places),
            join(a.values, conjugate(a.values), identity)};
}

std::int64_t order_of_system(const Shape& shape) {
    return shape[0] == shape[1] ? shape[0] : shape[0] + shape[1];
}

SquareSolver factor(const SparseMatrix& a) {
    check_finite("the matrix", a.values());
    Triplets entries = triplets_of(a);
    entries.values = cast(entries.values, double_type(a.type()));
    const std::int64_t order = order_of_system(a.shape());
    check_sparse_count("rows and columns", order);
    const bool stays = order == a.extent(0) || a.entries() == 0;
    return SquareSolver(compress_columns(order, stays ? entries : augmented(a.shape(), entries)));
}

void check_rank(const SparseMatrix& a, const SquareSolver& solver) {
    const bool is_square = a.extent(0) == a.extent(1);
    const DType precision = part_type(a.type());
    // Factoring adds rounding errors of its own to a float64.
    const double of_factors = 4 * limits_of(DType::float64).epsilon;
    const double of_elements = limits_of(precision).epsilon / 2;
    // Near a lack of rank, the augmented matrix has the square of the condition of `a`, times s.
    const double rounding = std::max(
        of_factors, is_square ? of_elements : std::pow(4 * of_elements, 2) / augmenting_fraction);
    if (!(solver.condition() * rounding < 1)) {
        throw Error({"ARITH", "SINGULAR"}, "the sparse matrix {} to the precision of {}",
                    is_square ? "is singular" : "lacks rank", name_of(precision));
    }
}

// `sides` has a row for each system, in the type of the factors.
Array solve_rows(const SquareSolver& solver, const Array& sides) {
    Array solutions = to_host(sides);
    const std::size_t stride = solutions.bytes() / sizeof(double) / sides.extent(0);
    for (std::int64_t k = 0; k < sides.extent(0); ++k) {
        solver.solve(solutions.writable_host_data<double>() + k * stride);
    }
    return solutions;
}

}  // namespace

Array solve(const SparseMatrix& a, const Array& b) {
    check_right_side(a.shape(), b);
    check_finite("b", b);
    const DType type = promote(a.type(), b.type());
    Shape shape = b.shape();
    shape[0] = a.extent(1);
    if (b.size() == 0 || a.extent(1) == 0) {
        return full(Scalar(type), shape);
    }
    const SquareSolver& solver = a.kept_factors().get([&] { return factor(a); });
    check_rank(a, solver);

    const std::int64_t order = order_of_system(a.shape());
    const auto solve_part = [&](const Array& part) {
        Array sides =
            reshape(cast(part, double_type(a.type())), {b.extent(0), b.size() / b.extent(0)});
        if (order > b.extent(0)) {
            sides = pad(sides, {0, 0}, {a.extent(1), 0}, Border::constant, 0);
        }
        const Array all = solve_rows(solver, swap_axes(sides, 0, 1));
        return reshape(swap_axes(narrow(all, 1, order - shape[0], shape[0]), 0, 1), shape);
    };
    if (is_complex(a.type()) || !is_complex(type)) {
        return cast(solve_part(b), type);
    }
    return apply(op::make_complex, cast(solve_part(apply(op::real, b)), type),
                 cast(solve_part(apply(op::imag, b)), type));
}

}  // namespace pinion
