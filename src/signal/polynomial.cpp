// The fit is made in polynomials that are orthonormal on the points themselves, by Arnoldi's
// method, where it is as well conditioned as it can be. Only then is it turned into powers.

#include "signal/polynomial.hpp"

#include <algorithm>
#include <numeric>

#include "array/core/placement.hpp"
#include "array/linalg/length.hpp"
#include "array/linalg/product.hpp"
#include "array/operations/elementwise.hpp"
#include "array/operations/precision.hpp"
#include "array/reduce/reduce.hpp"
#include "array/reduce/statistics.hpp"
#include "array/shape/broadcast.hpp"
#include "array/shape/create.hpp"
#include "array/shape/join.hpp"
#include "array/shape/views.hpp"
#include "base/bounds.hpp"
#include "signal/samples.hpp"

namespace pinion::signals {
namespace {

constexpr std::int64_t most_degree = 100;
constexpr double epsilon = std::numeric_limits<double>::epsilon();

// The shares of a channel's range that rounding its coefficients may cost: before the origin is
// moved, and before the fit is refused. A line keeps its plain slope and intercept up to the
// second.
constexpr double plain_tolerance = 1e-8;
constexpr double most_tolerance = 1e-6;

// Of a polynomial that is at most 1, no more than this is left where the points cannot tell it from
// those of lower degree.
constexpr double least_independent_part = 1e-13;

Array offsets_from(const Array& x, const Scalar& origin) {
    return precise_difference(is_exact(x.type()) ? x : widened(x), Array(origin));
}

Scalar middle_of(const Array& x) {
    const Scalar low = reduce_all(Reduction::minimum, x);
    const Scalar high = reduce_all(Reduction::maximum, x);
    if (x.type() == DType::uint64) {
        return Scalar(std::midpoint(low.as<std::uint64_t>(), high.as<std::uint64_t>()));
    }
    if (is_exact(x.type())) {
        return Scalar(std::midpoint(low.as<std::int64_t>(), high.as<std::int64_t>()));
    }
    if (!std::isfinite(high.as<double>() - low.as<double>())) {
        throw Error({"VALUE", "RANGE"}, "x must not hold NaN or an infinity");
    }
    return Scalar(std::midpoint(low.as<double>(), high.as<double>()));
}

/// The basis written in powers of some variable.
struct Powers {
    /// A column of coefficients for each polynomial.
    Array matrix;
    /// For each, the sum of the sizes of its terms at the farthest point.
    Numbers growth;
};

class OrthonormalBasis {
public:
    OrthonormalBasis(const Array& offsets, const Array& weights, std::int64_t degree)
        : reach_(reduce_all(Reduction::maximum, apply(op::abs, offsets)).as<double>()) {
        const double size = vector_length(weights);
        if (!(size > 0) || std::isinf(size)) {
            throw Error({"VALUE", "RANGE"}, "the weights must be finite, and not all 0");
        }
        add(weights, {size});
        const Array scaled = offsets / reach_;
        while (std::ssize(values_) <= degree) {
            add_orthogonal_part(scaled * values_.back(), degree);
        }
    }

    /// Each polynomial at each point, times the point's weight.
    const std::vector<Array>& values() const { return values_; }

    /// In powers of the offset plus `shift`.
    Powers in_powers(double shift) const {
        const std::size_t count = values_.size();
        std::vector<Numbers> columns(count, Numbers(count));
        Numbers matrix(count * count);
        Numbers growth(count);
        for (std::size_t k = 0; k < count; ++k) {
            for (std::size_t power = 0; power <= k; ++power) {
                double term = 1;
                if (k > 0) {
                    const Numbers& last = columns[k - 1];
                    term = ((power > 0 ? last[power - 1] : 0) - shift * last[power]) / reach_;
                }
                for (std::size_t j = 0; j < k; ++j) {
                    term -= recurrence_[k][j] * columns[j][power];
                }
                term /= recurrence_[k][k];
                columns[k][power] = matrix[(count - 1 - power) * count + k] = term;
                growth[k] += std::abs(term) * std::pow(std::abs(shift) + reach_, power);
            }
        }
        return {reshape(vector_of(matrix), {std::ssize(growth), std::ssize(growth)}), growth};
    }

private:
    void add(const Array& values, Numbers parts) {
        values_.push_back(values / parts.back());
        evaluate(values_.back());
        recurrence_.push_back(std::move(parts));
    }

    void add_orthogonal_part(Array next, std::int64_t degree) {
        Numbers parts(values_.size());
        // A second round takes out what the rounding errors of the first put in.
        for (int round = 0; round < 2; ++round) {
            for (std::size_t j = 0; j < values_.size(); ++j) {
                evaluate(next);
                const auto part = reduce_all(Reduction::sum, next * values_[j]).as<double>();
                next = next - part * values_[j];
                parts[j] += part;
            }
        }
        evaluate(next);
        parts.push_back(vector_length(next));
        if (!(parts.back() > least_independent_part)) {
            throw Error({"ARITH", "SINGULAR"},
                        "a fit of degree {} needs {} different values of x, but there are {}",
                        degree, degree + 1, values_.size());
        }
        add(next, std::move(parts));
    }

    double reach_;
    std::vector<Array> values_;
    /// Row k gives the polynomial before it, times the scaled offset, as a sum of the first k + 1.
    std::vector<Numbers> recurrence_;
};

Array as_column(const Array& vector) {
    return insert_axis(vector, 1);
}

// Whether rounded coefficients still give the fitted values of every channel.
bool can_carry(const Powers& powers, const Array& amplitudes, const Array& channels,
               double tolerance) {
    if (!std::isfinite(std::accumulate(powers.growth.begin(), powers.growth.end(), 0.0))) {
        return false;
    }
    const Array terms = apply(op::abs, amplitudes) * as_column(vector_of(powers.growth));
    const Array first = layer(channels, 0, 0);
    const Array range = reduce(Reduction::maximum, apply(op::abs, channels - first), {0});
    const Array allowed = tolerance * range + 64 * epsilon * apply(op::abs, first);
    return !any_of(epsilon * reduce(Reduction::sum, terms, {0}) > allowed);
}

Array residual_variance(const OrthonormalBasis& basis, const Array& amplitudes, Array residuals) {
    const std::int64_t freedom = residuals.extent(0) - amplitudes.extent(0);
    if (freedom == 0) {
        throw Error({"VALUE", "SHAPE"}, "a covariance needs more points than coefficients");
    }
    for (std::int64_t k = 0; const Array& values : basis.values()) {
        residuals = residuals - as_column(values) * layer(amplitudes, 0, k++);
    }
    return square(norm(residuals, {0}, 2)) / static_cast<double>(freedom);
}

void check_points(const Array& x, const Array& y, std::size_t axis, const Array& weights) {
    if (is_complex(x.type()) || is_complex(weights.type())) {
        throw Error({"VALUE", "TYPE"}, "x and the weights of a fit must be real");
    }
    if (x.size() != y.extent(axis) || weights.size() != x.size()) {
        throw Error({"VALUE", "SHAPE"}, "y has {} points along axis {}, but {} has {}",
                    y.extent(axis), axis, x.size() != y.extent(axis) ? "x" : "w",
                    x.size() != y.extent(axis) ? x.size() : weights.size());
    }
    if (y.size() == 0) {
        throw Error({"VALUE", "EMPTY"}, "can't fit a polynomial to no points");
    }
}

}  // namespace

PolynomialFit fit_polynomial(const Array& x, const Array& y, std::int64_t degree,
                             const std::optional<Array>& weights, Covariance covariance,
                             std::int64_t axis) {
    const std::size_t along = resolve_axis(axis, y.rank());
    check_between<std::int64_t>("deg", degree, 0, most_degree);
    const Array points = as_vector(x, "x");
    const Array scales = weights ? widened(as_vector(*weights, "w")) : stretch(1.0, points.shape());
    check_points(points, y, along, scales);
    const Scalar middle = middle_of(points);
    const OrthonormalBasis basis(offsets_from(points, middle), scales, degree);

    Shape shape = move_axis(y, along, 0).shape();
    const Array channels =
        widened(reshape(move_axis(y, along, 0), {points.size(), y.size() / points.size()}));
    const Array weighted = weights ? channels * as_column(scales) : channels;
    std::vector<Array> parts;
    for (const Array& values : basis.values()) {
        parts.push_back(reduce(Reduction::sum, as_column(values) * weighted, {0}));
    }
    const Array amplitudes = stack(parts);

    Powers powers = basis.in_powers(middle.as<double>());
    std::optional<Scalar> origin;
    if (!can_carry(powers, amplitudes, channels, degree <= 1 ? most_tolerance : plain_tolerance)) {
        origin = middle;
        powers = basis.in_powers(0);
        if (!can_carry(powers, amplitudes, channels, most_tolerance)) {
            throw Error({"ARITH", "SINGULAR"},
                        "float64 coefficients can't carry a fit of degree {} to these points: "
                        "use a lower degree",
                        degree);
        }
    }
    shape[0] = degree + 1;
    PolynomialFit fit{{reshape(matrix_product(powers.matrix, amplitudes), shape), origin}};
    if (covariance != Covariance::none) {
        const Array variances = covariance == Covariance::scaled
                                    ? residual_variance(basis, amplitudes, weighted)
                                    : stretch(1.0, {channels.extent(1)});
        const Array unit = matrix_product(powers.matrix, swap_axes(powers.matrix, 0, 1));
        shape.insert(0, degree + 1);
        fit.covariance = reshape(insert_axis(unit, 2) * variances, shape);
    }
    return fit;
}

Array evaluate_polynomial(const Polynomial& polynomial, const Array& x) {
    const Array coefficients = widened(polynomial.coefficients);
    if (coefficients.extent(0) == 0) {
        throw Error({"VALUE", "EMPTY"}, "a polynomial needs at least one coefficient");
    }
    Array at = polynomial.origin ? offsets_from(x, *polynomial.origin) : widened(x);
    at = at.with_mark(x.mark());
    if (x.rank() == 1 && !x.is_scalar()) {
        while (at.rank() < coefficients.rank()) {
            at = insert_axis(at, 1);
        }
    }
    const Array leading = cast(layer(coefficients, 0, 0), promote(coefficients.type(), at.type()));
    const std::array operands{&leading, &std::as_const(at)};
    Array sum = stretch(leading, broadcast_shape(operands)).with_mark(broadcast_mark(operands));
    for (std::int64_t k = 1; k < coefficients.extent(0); ++k) {
        sum = sum * at + layer(coefficients, 0, k);
    }
    return coefficients.extent(0) > 1 ? sum : copy(sum);
}

}  // namespace pinion::signals
