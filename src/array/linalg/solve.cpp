#include "array/linalg/solve.hpp"

#include <cmath>
#include <optional>

#include "array/core/placement.hpp"
#include "array/indexing/write.hpp"
#include "array/linalg/batch/teams.hpp"
#include "array/linalg/blocked/blocked.hpp"
#include "array/linalg/equations.hpp"
#include "array/linalg/operands.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/moments.hpp"
#include "array/reduce/reduce.hpp"
#include "array/scan/compact.hpp"
#include "array/shape/broadcast.hpp"
#include "array/shape/create.hpp"
#include "array/shape/views.hpp"

namespace pinion {
namespace {

/// Equations with the same batch axes on both sides. Without `b`, the sides are those of `eye`.
struct Systems {
    Array a;
    std::optional<Array> b;
    IfSingular if_singular;

    Array sides() const {
        const Shape square{matrix_rows(a), matrix_rows(a)};
        return b ? *b
                 : stretch(eye(square[0], square[0], DType::float64),
                           shape_in_batch(batch_shape_of(a), square));
    }

    Array solve_one(const Array& matrix, const Array& side) const {
        Device* device = blocked::device_for(matrix, {&matrix, &side});
        const std::optional<Array> x =
            device != nullptr ? blocked::solve(*device, matrix, side, if_singular) : std::nullopt;
        return x ? *x : solve_on_host(matrix, side, if_singular);
    }
};

/// The host has more ways than the kernel to tell a singular member from a badly scaled one.
void settle_members(const Systems& systems, const Array& x, const Array& unsure) {
    constexpr std::int64_t most_fetched_alone = 32;
    const Shape batch = batch_shape_of(systems.a);
    const Array members = dense_on_host(find_nonzero(unsure));
    const Array a = listed_members(systems.a, batch);
    const Array b = listed_members(systems.sides(), batch);
    if (members.size() > most_fetched_alone) {
        a.host_bytes();
        b.host_bytes();
        x.writable_host_bytes();
    }
    for (const std::int64_t member : std::span(members.host_data<std::int64_t>(), members.size())) {
        try {
            store(layer(x, 0, member), systems.solve_one(layer(a, 0, member), layer(b, 0, member)));
        } catch (const Error& error) {
            throw in_member(error, batch, member);
        }
    }
}

/// In double precision.
Array solve_systems(const Systems& systems) {
    const Array& a = systems.a;
    const Shape batch = batch_shape_of(a);
    const Shape shape = shape_in_batch(
        batch, {matrix_columns(a), systems.b ? matrix_columns(*systems.b) : matrix_rows(a)});
    const Array& b = systems.b.value_or(a);
    if (a.size() == 0 || b.size() == 0) {
        return full(Scalar(working_type(promote(a.type(), b.type()))), shape);
    }
    if (Device* device = teams::device_for(a, {&a, &b})) {
        const auto [x, unsure] = teams::solve(*device, a, systems.b);
        if (any_of(unsure)) {
            settle_members(systems, x, unsure);
        }
        return reshape(x, shape);
    }
    const auto solve_member = [&](const Parts& member) {
        return Parts{systems.solve_one(member[0], member[1])};
    };
    return member_by_member({a, systems.sides()}, solve_member)[0];
}

/// One matrix is factored once, for all the columns of a batch of sides.
Array solve_for_all(const Array& a, const Array& b, IfSingular if_singular) {
    const Array rows_first = swap_axes(b, 0, b.rank() - 2);
    const std::int64_t columns = batch_shape_of(b).product() * matrix_columns(b);
    const Array x = solve_systems({a, reshape(rows_first, {matrix_rows(b), columns}), if_singular});
    Shape shape = rows_first.shape();
    shape[0] = matrix_columns(a);
    return swap_axes(reshape(x, shape), 0, b.rank() - 2);
}

Array solve_matrices(const Array& a, const Array& b, IfSingular if_singular) {
    if (a.rank() == 2) {
        return solve_for_all(a, b, if_singular);
    }
    const Shape batch = broadcast_shape(batch_shape_of(a), batch_shape_of(b));
    const auto stretched = [&](const Array& matrices) {
        return stretch(matrices,
                       shape_in_batch(batch, {matrix_rows(matrices), matrix_columns(matrices)}));
    };
    // Among many members, nobody would notice that one had a choice of solutions.
    const bool refuses = if_singular == IfSingular::solve_or_refuse;
    return solve_systems({stretched(a), stretched(b), refuses ? IfSingular::refuse : if_singular});
}

/// `matrices \ eye(n)`, in their precision.
Array right_inverse(const Array& matrices, IfSingular if_singular) {
    return in_precision_of(matrices.type(), solve_systems({matrices, {}, if_singular}));
}

/// The inverse of a number is a number.
Array shaped_like(const Array& operand, const Array& inverse) {
    return operand.shape() == Shape{1} ? flat(inverse).with_mark(operand.mark()) : inverse;
}

}  // namespace

Array solve(const Array& a, const Array& b, IfSingular if_singular) {
    const Array matrices = as_matrices(a);
    const bool has_vectors = b.rank() == 1 || (a.rank() > 2 && b.rank() + 1 == a.rank());
    const Array sides = as_matrices(has_vectors ? insert_axis(b, b.rank()) : b);
    if (matrix_rows(sides) != matrix_rows(matrices)) {
        throw Error(
            {"VALUE", "SHAPE"}, "can't solve with shapes {} and {}: {} rows but {}{}",
            describe(a.shape()), describe(b.shape()), matrix_rows(matrices), matrix_rows(sides),
            has_vectors && b.rank() > 1 ? ", as one axis fewer makes b a batch of vectors" : "");
    }
    const Array x = solve_matrices(matrices, sides, if_singular);
    return in_precision_of(common_type(a, b), has_vectors ? layer(x, x.rank() - 1, 0) : x);
}

Array inverse(const Array& a, IfSingular if_singular) {
    return shaped_like(a, right_inverse(as_square_matrices(a), if_singular));
}

Array pseudo_inverse(const Array& a) {
    const Array matrices = as_matrices(a);
    // By way of the transpose, a tall matrix needs no identity as large as its rows.
    if (matrix_rows(matrices) > matrix_columns(matrices)) {
        return transposed_matrices(
            right_inverse(transposed_matrices(matrices), IfSingular::least_norm));
    }
    return shaped_like(a, right_inverse(matrices, IfSingular::least_norm));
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
    if (is_complex(x.type()) || is_complex(y.type())) {
        throw Error({"VALUE", "TYPE"}, "can't fit a line to complex numbers");
    }
    // The intercept magnifies any error of the slope by the points' distance from the origin.
    const auto wide = [](const Array& a) {
        return is_exact(a.type()) ? a : cast(a, DType::float64);
    };
    const auto total = [](const Array& a) { return reduce_all(Reduction::sum, a).as<double>(); };
    const auto centre = [&](const Array& a) { return average({wide(a), {0}}).item().as<double>(); };
    const Deviations dx = scaled_deviations({wide(x), {0}});
    const Deviations dy = scaled_deviations({wide(y), {0}});
    const auto covariance = [&](const Array& a, const Array& b) {
        return total(a * b) - total(a) * total(b) / static_cast<double>(x.size());
    };
    const int exponent =
        std::ilogb(dx.scale.item().as<double>()) - std::ilogb(dy.scale.item().as<double>());
    const double slope =
        std::ldexp(covariance(dx.values, dy.values) / covariance(dx.values, dx.values), exponent);
    return {Scalar(centre(y) - slope * centre(x)), Scalar(slope)};
}

}  // namespace pinion
