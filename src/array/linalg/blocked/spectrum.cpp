// Eigenvalues and singular values, by way of a real tridiagonal matrix.

#include <cmath>
#include <limits>

#include "array/core/placement.hpp"
#include "array/device/handwritten.hpp"
#include "array/linalg/blocked/elimination.hpp"
#include "array/linalg/blocked/reflections.hpp"
#include "array/linalg/blocked/spectrum.cl.hpp"
#include "array/linalg/blocked/triangle.hpp"
#include "array/linalg/blocked/tridiagonal.cl.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/shape/rearrange.hpp"
#include "array/shape/views.hpp"

namespace pinion::blocked {
namespace {

constexpr double real_spacing = std::numeric_limits<double>::epsilon();

// spectrum.cl's POINTS.
constexpr std::int64_t points_in_round = 64;
constexpr std::int64_t least_rows_for_group = 8;

// Distinct values need one round of inverse iteration, and clusters two.
constexpr int most_iterations = 4;

double largest_modulus(const Array& array) {
    return reduce_all(Reduction::maximum, apply(op::abs, array)).as<double>();
}

/// Every `step`-th row, from `first`.
Array every_row(const Array& matrix, std::int64_t first, std::int64_t step) {
    return narrow(matrix, 0, first, matrix.extent(0) / step, step);
}

/// The exponent that brings the largest element near 1, repeated for `count` rows.
Array common_power(Device& device, const Array& matrix, std::int64_t count) {
    return stretch(normalising_powers(flat(exponents_of(device, matrix)), 0), {count});
}

/// A vector, without the scaling by `power`.
Array unscaled_values(Device& device, const Array& values, const Array& power) {
    return flat(rescaled(device, insert_axis(values, 1), {.rows = -power}));
}

/// Takes from each column what lies along those before it, and scales it to length 1.
bool orthonormalise(Device& device, const Array& z, double tolerance) {
    for (int pass = 0; pass < most_iterations; ++pass) {
        const Array products = transposed_matrices(inner_products(device, z, z));
        if (pass > 0 && largest_modulus(products - (beyond_diagonal(products) == 0)) <= tolerance) {
            return true;
        }
        Triangle{factor_definite(device, products)}.solve(device, transposed_matrices(z));
    }
    return false;
}

/// A Hermitian matrix as Q * T * Q', where T is real and tridiagonal.
class Tridiagonal {
public:
    /// Spoils the working matrix, which has at least two rows and elements not far above 1.
    Tridiagonal(Device& device, const Array& a)
        : device_(&device),
          n_(a.extent(0)),
          diagonal_(DType::float64, {n_}),
          beside_(DType::float64, {n_ - 1}),
          vectors_(zeros(device, a.type(), {n_ - 1, n_})),
          factors_(a.type(), {n_ - 1}) {
        const std::int64_t groups = std::min(divide_up(n_, least_rows_for_group),
                                             std::int64_t(device.info().compute_units));
        const Array scratch(a.type(), {groups * 3 * n_});
        Relay(device, 8 * n_)
            .run(call(device, a.type(), tridiagonal_cl, "tridiagonalise")
                     .writes(a)
                     .writes(vectors_)
                     .writes(factors_)
                     .writes(diagonal_)
                     .writes(beside_)
                     .counts({n_})
                     .with(scratch.output(device)),
                 groups, n_);
    }

    /// The largest `count` eigenvalues, rising.
    Array values(std::int64_t count) const {
        Array values(DType::float64, {count});
        call(*device_, DType::complex128, spectrum_cl, "bisect")
            .writes(values)
            .reads(diagonal_)
            .reads(beside_)
            .counts({n_, n_ - count})
            .run(group_range(count, points_in_round));
        return values;
    }

    /// The matrix's eigenvectors, for values that include the largest in size. The rows are dealt
    /// out to some `parts`, and the columns of each part are orthonormal.
    std::optional<Array> vectors(const Array& values, std::int64_t parts) const {
        const double norm = std::max(largest_modulus(values), 1.0);
        // About the error that LAPACK's methods leave.
        const double tolerance = real_spacing * (32 + static_cast<double>(n_) / 4);
        const Array z(DType::float64, {n_, values.size()});
        fill_with_noise(*device_, z);
        for (int iteration = 0; iteration < most_iterations; ++iteration) {
            filter(z, values, 2 * real_spacing * norm);
            for (std::int64_t part = 0; part < parts; ++part) {
                if (!orthonormalise(*device_, every_row(z, part, parts), tolerance)) {
                    return std::nullopt;
                }
            }
            if (largest_residual(z, values) <= tolerance * norm) {
                const Array x = rescaled(*device_, cast(z, vectors_.type()));
                Reflections{rows_from(transposed_matrices(vectors_), 1), factors_}.apply(
                    *device_, rows_from(x, 1));
                return x;
            }
        }
        return std::nullopt;
    }

private:
    void filter(const Array& z, const Array& values, double width) const {
        call(*device_, DType::complex128, spectrum_cl, "filter_vectors")
            .writes(z)
            .writes(Array(DType::complex128, {2 * n_, values.size()}))
            .reads(values)
            .reads(diagonal_)
            .reads(beside_)
            .counts({n_, values.size()})
            .with(width)
            .run(Range::covering(static_cast<std::size_t>(values.size()), 32));
    }

    /// The length of the longest column of T * z - z * diag(values).
    double largest_residual(const Array& z, const Array& values) const {
        const Array beside = insert_axis(beside_, 1);
        const auto padded = [](const Array& rows, std::int64_t before) {
            return pad(rows, {before, 0}, {1 - before, 0}, Border::constant, 0);
        };
        const Array residuals = (insert_axis(diagonal_, 1) - values) * z +
                                padded(beside * rows_from(z, 1), 0) +
                                padded(beside * rows_before(z, n_ - 1), 1);
        return std::sqrt(largest_modulus(reduce(Reduction::sum, square(residuals), {0})));
    }

    Device* device_;
    std::int64_t n_;
    Array diagonal_;
    Array beside_;
    // The reflections of Q, a row for each.
    Array vectors_;
    Array factors_;
};

// The eigenvalues of {{0 r'} {r 0}} are the singular values and their negatives. With the two
// halves interleaved, every zero stays one, and the tridiagonal form is Golub and Kahan's.
Array interleaved(Device& device, const Array& r) {
    const auto quarter = [](const Array& whole, std::int64_t row) {
        return transposed_matrices(
            every_row(transposed_matrices(every_row(whole, row, 2)), 1 - row, 2));
    };
    Array whole = zeros(device, r.type(), {2 * r.extent(0), 2 * r.extent(0)});
    rescale_into(device, quarter(whole, 1), r);
    rescale_into(device, quarter(whole, 0), adjoint_matrices(r));
    return whole;
}

std::optional<Parts> tall_svd(Device& device, const Array& a, Vectors vectors, Span span) {
    const std::int64_t m = a.extent(0);
    const std::int64_t n = a.extent(1);
    const Array power = common_power(device, a, n);
    const Array work = rescaled(device, a, {.columns = power});
    const Reflections q = triangularise(device, work);
    const Tridiagonal form(device, interleaved(device, upper_triangle(rows_before(work, n))));
    const Array values = flip(form.values(n), {0});
    Parts parts{apply(op::abs, unscaled_values(device, values, power))};
    if (vectors == Vectors::omit) {
        return parts;
    }
    const std::optional<Array> pairs = form.vectors(values, 2);
    if (!pairs) {
        return std::nullopt;
    }
    const Array u = identity(device, work.type(), m, span == Span::full ? m : n);
    rescale_into(device, columns_before(rows_before(u, n), n), every_row(*pairs, 1, 2));
    q.apply(device, u);
    return Parts{parts[0], u, copy(adjoint_matrices(every_row(*pairs, 0, 2)))};
}

}  // namespace

std::optional<Parts> hermitian_eigen(Device& device, const Array& a, Vectors vectors) {
    const Array beyond = beyond_diagonal(a);
    const Array whole =
        where(beyond < 0, a, where(beyond > 0, adjoint_matrices(a), apply(op::real, a)));
    const Array power = common_power(device, a, a.extent(0));
    const Tridiagonal form(device, rescaled(device, whole, {.rows = power}));
    const Array values = form.values(a.extent(0));
    const Array unscaled = unscaled_values(device, values, power);
    if (vectors == Vectors::omit) {
        return Parts{unscaled};
    }
    const std::optional<Array> columns = form.vectors(values, 1);
    return columns ? std::optional(Parts{unscaled, *columns}) : std::nullopt;
}

std::optional<Parts> svd(Device& device, const Array& a, Vectors vectors, Span span) {
    if (a.extent(0) >= a.extent(1)) {
        return tall_svd(device, a, vectors, span);
    }
    std::optional<Parts> parts = tall_svd(device, transposed_matrices(a), vectors, span);
    if (!parts || vectors == Vectors::omit) {
        return parts;
    }
    return Parts{(*parts)[0], transposed_matrices((*parts)[2]), transposed_matrices((*parts)[1])};
}

}  // namespace pinion::blocked
