// Linear equations. The rules for scaling and rank are those of the host.

#include <cmath>
#include <limits>

#include "array/core/placement.hpp"
#include "array/linalg/blocked/elimination.hpp"
#include "array/linalg/blocked/reflections.hpp"
#include "array/linalg/blocked/triangle.hpp"
#include "array/linalg/equations.hpp"
#include "array/linalg/scaling.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/shape/create.hpp"
#include "array/shape/views.hpp"

namespace pinion::blocked {
namespace {

constexpr double exponent_of_zero = -std::numeric_limits<double>::infinity();

// For least squares the host also sorts rows, pivots columns and takes out offsets. Those keep
// digits that matter only where the reciprocal of the condition number is below this.
constexpr double least_plain_condition = 1e-6;

Array largest_of(const Array& array) {
    return reduce(Reduction::maximum, array, all_axes(array.rank()));
}

/// It is computed at once, since the matrix may be about to change.
Array one_norm(const Array& matrix) {
    Array norm = largest_of(reduce(Reduction::sum, apply(op::abs, matrix), {0}));
    evaluate(norm);
    return norm;
}

/// A scaled matrix, as the product of some triangles.
struct Factors {
    std::vector<Triangle> triangles;
    Array norm;
};

struct Solution {
    Array x;
    double reciprocal_condition;
};

// One step of Hager's method, from a column of noise that is solved along with the others, gives
// the norm of the inverse. It is nearly exact where that matters: near a singular matrix.
Solution solve_factored(Device& device, const Factors& factors, const Array& b,
                        const Rescaling& rescaling) {
    const std::int64_t count = b.extent(1);
    const Array sides(factors.triangles[0].matrix.type(), {b.extent(0), count + 1});
    rescale_into(device, columns_before(sides, count), b, rescaling);
    fill_with_noise(device, columns_from(sides, count));
    for (const Triangle& triangle : factors.triangles) {
        triangle.solve(device, sides);
    }
    const Array probe = rescaled(device, apply(op::sign, columns_from(sides, count)));
    for (std::size_t i = factors.triangles.size(); i-- > 0;) {
        factors.triangles[i].adjoint().solve(device, probe);
    }
    const double condition = (factors.norm * largest_of(apply(op::abs, probe))).item().as<double>();
    return {columns_before(sides, count), condition > 0 ? 1 / condition : 0};
}

/// The powers for the columns with which every row and column can have a geometric mean of 1.
Array geometric_powers(const Array& exponents) {
    const Array counts = exponents > exponent_of_zero;
    const auto centring = [&](const Array& scaled, std::int64_t axis) {
        const Array number = maximum(reduce(Reduction::sum, counts, {axis}), 1);
        return -reduce(Reduction::sum, where(counts, scaled, 0), {axis}) /
               cast(number, DType::float32);
    };
    Array columns = full(Scalar(DType::float32), {exponents.extent(1)});
    for (int sweep = 0; sweep < most_balancing_sweeps; ++sweep) {
        const Array rows = centring(exponents + columns, 1);
        const Array before = std::exchange(columns, centring(exponents + insert_axis(rows, 1), 0));
        evaluate(columns);
        if (!any_of(apply(op::abs, columns - before) >= settled_exponent)) {
            break;
        }
    }
    return apply(op::round, columns);
}

std::vector<int> exponents_on_host(const Array& powers) {
    const Array dense = dense_on_host(powers);
    const auto* first = dense.host_data<float>();
    return {first, first + dense.size()};
}

/// A square system, whose elements are finite.
class SquareSystem {
public:
    SquareSystem(Device& device, Array a, Array b, Array exponents)
        : device_(&device),
          a_(std::move(a)),
          b_(std::move(b)),
          exponents_(std::move(exponents)),
          type_(working_type(promote(a_.type(), b_.type()))) {}

    /// Nothing if it is singular.
    std::optional<Array> solve() {
        const double rounding = rounding_of(a_.type());
        const Array reach = where(exponents_ > exponent_of_zero, beyond_diagonal(a_), 0);
        const Array above = largest_of(reach);
        const Array below = reduce(Reduction::minimum, reach, {0, 1});
        evaluate(std::array{above, below});
        const bool is_upper = below.item().as<std::int64_t>() == 0;
        if (is_upper || above.item().as<std::int64_t>() == 0) {
            eliminate_in_best_scaling(rounding, [&](Balance balance, double needed) {
                return substitute_in(balance, is_upper, needed);
            });
        } else if (!may_be_definite() || !solve_definite(rounding * margin_for(balances.back()))) {
            eliminate_in_best_scaling(rounding, [&](Balance balance, double needed) {
                return eliminate_in(balance, needed);
            });
        }
        return x_;
    }

private:
    /// The powers for the rows and for the columns.
    std::pair<Array, Array> powers_for(Balance balance) const {
        const Array start = balance == Balance::rows_first ? exponents_
                            : balance == Balance::columns_first
                                ? exponents_ + normalising_powers(exponents_, 0)
                                : exponents_ + geometric_powers(exponents_);
        const Array rows = normalising_powers(start, 1);
        return {rows, normalising_powers(exponents_ + insert_axis(rows, 1), 0)};
    }

    /// Gives the reciprocal of the condition number, and keeps the solution if that is enough.
    double try_factors(const Factors& factors, const Rescaling& scaling, double needed) {
        const Solution solution =
            solve_factored(*device_, factors, b_, {.rows = scaling.rows, .order = scaling.order});
        if (solution.reciprocal_condition >= needed) {
            x_ = rescaled(*device_, solution.x, {.rows = scaling.columns});
        }
        return solution.reciprocal_condition;
    }

    Elimination substitute_in(Balance balance, bool is_upper, double needed) {
        const auto [rows, columns] = powers_for(balance);
        const Array scaled = rescaled(*device_, cast(a_, type_), {rows, columns});
        return {try_factors({{{scaled, is_upper}}, one_norm(scaled)}, {rows, columns}, needed),
                true};
    }

    Elimination eliminate_in(Balance balance, double needed) {
        const auto [rows, columns] = powers_for(balance);
        Lu lu(*device_, type_, a_.extent(0), a_.extent(1));
        rescale_into(*device_, lu.matrix(), a_, {rows, columns});
        const Factors factors{{{.matrix = lu.matrix(), .has_unit_diagonal = true},
                               {.matrix = lu.matrix(), .is_upper = true}},
                              one_norm(lu.matrix())};
        const double condition = try_factors(factors, {rows, columns, lu.factor()}, needed);
        return {condition,
                MatrixScaling{exponents_on_host(rows), exponents_on_host(columns)}.is_mild()};
    }

    bool may_be_definite() const {
        return !any_of(apply(op::real, diagonals_of(a_)) <= 0) && is_exactly_hermitian(a_);
    }

    // Scaling changes no digit of Cholesky's solution, so one try is enough.
    bool solve_definite(double needed) {
        const Array powers = -apply(op::floor, diagonals_of(exponents_) / 2);
        const Array scaled = transposed_matrices(
            rescaled(*device_, transposed_matrices(cast(a_, type_)), {powers, powers}));
        const Array norm = one_norm(scaled);
        const Triangle lower{factor_definite(*device_, scaled)};
        return try_factors({{lower, lower.adjoint()}, norm}, {powers, powers}, needed) >= needed;
    }

    Device* device_;
    Array a_;
    Array b_;
    Array exponents_;
    DType type_;
    std::optional<Array> x_;
};

/// Least squares or least norm, by the QR decomposition of whichever of `a` and `a'` is tall.
std::optional<Array> solve_oblong(Device& device, const Array& a, const Array& b) {
    const DType type = working_type(promote(a.type(), b.type()));
    const std::int64_t rank = shorter_side(a);
    const bool is_tall = a.extent(0) > rank;
    const ScaledQr qr(device, cast(is_tall ? a : adjoint_matrices(a), type));
    const Triangle r{.matrix = rows_before(qr.r, rank), .is_upper = true};
    const Factors factors{{is_tall ? r : r.adjoint()}, one_norm(upper_triangle(r.matrix))};
    if (is_tall) {
        const Array sides = rescaled(device, cast(b, type));
        qr.q.undo(device, sides);
        const Solution solution = solve_factored(device, factors, rows_before(sides, rank), {});
        if (solution.reciprocal_condition < least_plain_condition) {
            return std::nullopt;
        }
        return rescaled(device, solution.x, {.rows = qr.powers});
    }
    const Solution solution = solve_factored(device, factors, b, {.rows = qr.powers});
    if (solution.reciprocal_condition < least_plain_condition) {
        return std::nullopt;
    }
    const Array x = zeros(device, type, {a.extent(1), b.extent(1)});
    rescale_into(device, rows_before(x, rank), solution.x);
    qr.q.apply(device, x);
    return x;
}

}  // namespace

std::optional<Array> solve(Device& device, const Array& a, const Array& b, IfSingular if_singular) {
    const double undefined = std::nan("");
    const Array exponents = exponents_of(device, a);
    if (std::isnan(largest_of(exponents).item().as<double>())) {
        return full(Scalar(undefined).cast(working_type(promote(a.type(), b.type()))),
                    {a.extent(1), b.extent(1)});
    }
    const bool is_square = a.extent(0) == a.extent(1);
    const std::optional<Array> x =
        is_square ? SquareSystem(device, a, b, exponents).solve() : solve_oblong(device, a, b);
    if (x) {
        return where(reduce(Reduction::all, apply(op::is_finite, b), {0}), *x, undefined);
    }
    if (is_square && if_singular == IfSingular::refuse) {
        refuse_singular(a.type());
    }
    return std::nullopt;
}

}  // namespace pinion::blocked
