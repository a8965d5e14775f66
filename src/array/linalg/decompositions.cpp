#include "array/linalg/decompositions.hpp"

#include "array/core/placement.hpp"
#include "array/linalg/batch/teams.hpp"
#include "array/linalg/blocked/blocked.hpp"
#include "array/linalg/host_decompositions.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/products.hpp"
#include "array/reduce/reduce.hpp"
#include "array/shape/create.hpp"
#include "array/shape/views.hpp"

namespace pinion {
namespace {

using Decompose = std::function<Parts(const Array& matrix)>;

/// Takes the members in turn, of which there may be none. Without elements to decompose, each
/// result is a unit matrix or a vector of zeros, with one of the `shapes` for each member.
Parts decompose_members(const Array& matrices, std::initializer_list<Shape> shapes,
                        const Decompose& decompose) {
    if (matrices.size() > 0) {
        return member_by_member({matrices}, [&](const Parts& one) { return decompose(one[0]); });
    }
    Parts parts;
    for (const Shape& shape : shapes) {
        const Array member = shape.size() == 2
                                 ? eye(shape[0], shape[1], working_type(matrices.type()))
                                 : full(Scalar(0.0), shape);
        parts.push_back(stretch(member, shape_in_batch(batch_shape_of(matrices), shape)));
    }
    return parts;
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

Array finite_matrices(const Array& matrices) {
    require_finite(matrices);
    return matrices;
}

/// {L and U in one matrix, order}
Parts packed_lu(const Array& matrix) {
    Device* device = blocked::device_for(matrix);
    return device != nullptr && matrix.extent(0) <= blocked::most_lu_rows
               ? blocked::packed_lu(*device, matrix)
               : lapack::packed_lu(matrix);
}

bool is_odd_permutation(const Array& order) {
    const Array places = to_host(order);
    auto* place = places.writable_host_data<std::int32_t>();
    bool is_odd = false;
    for (std::int32_t i = 0; i < places.size(); ++i) {
        for (; place[i] != i; is_odd = !is_odd) {
            std::swap(place[i], place[place[i]]);
        }
    }
    return is_odd;
}

/// For each member, a vector whose product is its determinant.
Array determinant_factors(const Array& a) {
    const Array matrices = finite_matrices(as_square_matrices(a));
    if (Device* device = teams::device_for(matrices, {&matrices})) {
        return teams::signed_pivots(*device, matrices);
    }
    const Array factors =
        decompose_members(matrices, {{matrix_rows(matrices)}}, [](const Array& one) {
            const Parts lu = packed_lu(one);
            const Array pivots = diagonals_of(lu[0]);
            return Parts{is_odd_permutation(lu[1])
                             ? where(positions(pivots.size()) == 0, -pivots, pivots)
                             : pivots};
        })[0];
    return cast(factors, working_type(a.type()));
}

Parts hermitian_eigen(const Array& matrices, Vectors vectors) {
    const std::int64_t n = matrix_rows(matrices);
    if (Device* device =
            n <= teams::most_eigen_rows ? teams::device_for(matrices, {&matrices}) : nullptr) {
        return teams::hermitian_eigen(*device, matrices, vectors);
    }
    return decompose_members(matrices, {{n}, {n, n}}, [&](const Array& one) {
        Device* device = blocked::device_for(one);
        const std::optional<Parts> parts =
            device != nullptr ? blocked::hermitian_eigen(*device, one, vectors) : std::nullopt;
        return parts ? *parts : lapack::hermitian_eigen(one, vectors);
    });
}

/// The columns of a unitary factor for `rows` of the matrix's rows or columns.
std::int64_t unitary_columns(const Array& matrices, std::int64_t rows, Span span) {
    const std::int64_t columns = span == Span::full ? rows : shorter_side(matrices);
    check_matrix_size(rows, columns);
    return columns;
}

}  // namespace

Parts lu_decomposition(const Array& a) {
    const Array matrices = finite_matrices(as_matrices(a));
    const std::int64_t rows = matrix_rows(matrices);
    const Parts lu =
        decompose_members(matrices, {{rows, matrix_columns(matrices)}, {rows}}, packed_lu);
    const Array left = narrow(lu[0], lu[0].rank() - 1, 0, shorter_side(matrices));
    const Array top = narrow(lu[0], lu[0].rank() - 2, 0, shorter_side(matrices));
    const Array beyond = beyond_diagonal(left);
    Parts parts = finished(a, {where(beyond < 0, left, beyond == 0), upper_triangle(top)});
    parts.push_back(matrices.size() > 0 ? cast(lu[1], DType::int64)
                                        : grid(lu[1].shape(), lu[1].rank() - 1));
    return parts;
}

Array determinant(const Array& a) {
    // Adding 0 takes the sign off a zero.
    return in_precision_of(a.type(), product_of(determinant_factors(a), {-1}) + 0);
}

Parts log_determinant(const Array& a) {
    const Array factors = determinant_factors(a);
    const Array sign = reduce(Reduction::product, apply(op::sign, factors), {-1}) + 0;
    const Array logarithm = reduce(Reduction::sum, apply(op::log, apply(op::abs, factors)), {-1});
    return {in_precision_of(a.type(), sign), in_precision_of(a.type(), logarithm)};
}

Array cholesky_factor(const Array& a) {
    const Array matrices = as_square_matrices(a);
    require_hermitian(matrices);
    const std::int64_t n = matrix_rows(matrices);
    const auto factor_one = [](const Array& one) {
        Device* device = blocked::device_for(one);
        return Parts{device != nullptr ? blocked::cholesky(*device, one) : lapack::cholesky(one)};
    };
    Device* device = teams::device_for(matrices, {&matrices});
    const Array factors = device != nullptr ? teams::cholesky(*device, matrices)
                                            : decompose_members(matrices, {{n, n}}, factor_one)[0];
    // Each of those ways marks a failure by NaN on the diagonal.
    if (const Array failed = apply(op::is_nan, diagonals_of(factors)); any_of(failed)) {
        throw in_member(Error({"ARITH", "INDEFINITE"}, "the matrix is not positive definite"),
                        batch_shape_of(matrices), first_true(failed) / n);
    }
    return finished(a, {factors})[0];
}

Parts qr_decomposition(const Array& a, Span span) {
    const Array matrices = as_matrices(a);
    const std::int64_t m = matrix_rows(matrices);
    const std::int64_t k = unitary_columns(matrices, m, span);
    const auto factor_one = [&](const Array& one) {
        Device* device = blocked::device_for(one);
        return device != nullptr ? blocked::qr(*device, one, k) : lapack::qr(one, k);
    };
    return finished(a, decompose_members(finite_matrices(matrices),
                                         {{m, k}, {k, matrix_columns(matrices)}}, factor_one));
}

Parts packed_qr_decomposition(const Array& a) {
    const Array matrices = as_matrices(a);
    const Shape shape{matrix_rows(matrices), matrix_columns(matrices)};
    if (shape[0] < shape[1]) {
        throw Error({"VALUE", "SHAPE"}, "expected no more columns than rows but got shape {}",
                    describe(a.shape()));
    }
    Parts parts =
        decompose_members(finite_matrices(matrices), {shape, {shape[1]}}, [](const Array& one) {
            Device* device = blocked::device_for(one);
            return device != nullptr ? blocked::packed_qr(*device, one) : lapack::packed_qr(one);
        });
    parts[0] = reshape(parts[0], a.shape());
    return finished(a, std::move(parts));
}

Parts hermitian_eigen_decomposition(const Array& a, Vectors vectors) {
    const Array matrices = as_square_matrices(a);
    require_hermitian(matrices);
    return finished(a, hermitian_eigen(matrices, vectors), vectors);
}

Parts eigen_decomposition(const Array& a, Vectors vectors) {
    const Array matrices = finite_matrices(as_square_matrices(a));
    // The general method could round repeated values into complex pairs, with skew vectors.
    if (is_exactly_hermitian(matrices)) {
        Parts parts = hermitian_eigen(matrices, vectors);
        parts[0] = cast(parts[0], working_type(a.type()));
        return finished(a, std::move(parts), vectors);
    }
    const auto decompose = [&](const Array& one) { return lapack::eigen(one, vectors); };
    return finished(a, decompose_members(matrices, {}, decompose), vectors);
}

Parts singular_value_decomposition(const Array& a, Vectors vectors, Span span) {
    const Array matrices = as_matrices(a);
    const std::int64_t m = matrix_rows(matrices);
    const std::int64_t n = matrix_columns(matrices);
    const std::initializer_list<Shape> shapes{{shorter_side(matrices)},
                                              {m, unitary_columns(matrices, m, span)},
                                              {unitary_columns(matrices, n, span), n}};
    const auto decompose = [&](const Array& one) {
        Device* device = blocked::device_for(one);
        const std::optional<Parts> parts =
            device != nullptr ? blocked::svd(*device, one, vectors, span) : std::nullopt;
        return parts ? *parts : lapack::svd(one, vectors, span);
    };
    return finished(a, decompose_members(finite_matrices(matrices), shapes, decompose), vectors);
}

Parts schur_decomposition(const Array& a) {
    const Array matrices = finite_matrices(as_square_matrices(a));
    const Shape square{matrix_rows(matrices), matrix_rows(matrices)};
    return finished(a, decompose_members(matrices, {square, square}, lapack::schur));
}

}  // namespace pinion
