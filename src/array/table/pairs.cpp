#include "array/table/pairs.hpp"

#include "array/linalg/product.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/moments.hpp"
#include "array/reduce/reduce.hpp"
#include "array/shape/join.hpp"
#include "array/shape/rearrange.hpp"
#include "array/shape/views.hpp"
#include "base/error.hpp"

namespace pinion {
namespace {

/// Observations by variables, with a scale for each variable.
Deviations deviations_of(const Array& array, std::int64_t axis) {
    if (array.rank() > 2) {
        throw Error({"VALUE", "SHAPE"}, "variables must be a vector or a matrix, not of shape {}",
                    describe(array.shape()));
    }
    const std::size_t along = resolve_axis(axis, array.rank());
    Array columns = array.rank() == 1 ? insert_axis(array, 1) : swap_axes(array, along, 0);
    if (columns.size() == 0) {
        throw Error({"VALUE", "EMPTY"}, "an empty array has no covariance");
    }
    if (!is_exact(columns.type())) {
        columns = cast(columns, promote(columns.type(), DType::float64));
    }
    const Sample sample{columns.with_mark(Mark::none), {0}};
    const Deviations found = is_complex(columns.type())
                                 ? Deviations{sample.values - average(sample), 1.0}
                                 : scaled_deviations(sample);
    return {found.values, stretch(found.scale, {columns.extent(1)})};
}

/// The sums of the products of each two variables' scaled deviations.
struct Scatter {
    Array sums;
    Array scale;
    std::int64_t observations;
};

Scatter scatter_of(const Array& a, const std::optional<Array>& b, std::int64_t axis) {
    Deviations all = deviations_of(a, axis);
    const std::int64_t count = all.values.extent(0);
    if (b) {
        const Deviations more = deviations_of(*b, axis);
        if (more.values.extent(0) != count) {
            throw Error({"VALUE", "SHAPE"}, "can't pair {} observations with {}", count,
                        more.values.extent(0));
        }
        all = {concatenate(all.values, more.values, 1), concatenate(all.scale, more.scale, 0)};
    }
    const Array values = copy(all.values);
    // The centres are some roundings off the means, and this takes out what that adds.
    const Array drift = reduce(Reduction::sum, values, {0});
    const Array excess =
        insert_axis(drift, 1) * apply(op::conj, drift) / static_cast<double>(count);
    return {matrix_product(swap_axes(values, 0, 1), apply(op::conj, values)) - excess, all.scale,
            count};
}

Array scalar_if_lone(const Array& matrix, const Array& a) {
    return a.rank() == 1 && matrix.size() == 1 ? squeeze(matrix) : matrix;
}

Array move_axis(const Array& array, std::size_t from, std::size_t to) {
    Axes order = all_axes(array.rank());
    order.erase(from);
    order.insert(to, static_cast<std::int64_t>(from));
    return permute(array, order);
}

Array components_last(const Array& array, std::int64_t axis) {
    const Array moved = move_axis(array, resolve_axis(axis, array.rank()), array.rank() - 1);
    return is_exact(array.type()) ? cast(moved, DType::int64) : moved;
}

}  // namespace

Array covariance(const Array& a, const std::optional<Array>& b, std::int64_t axis,
                 std::int64_t correction) {
    const auto [sums, scale, observations] = scatter_of(a, b, axis);
    if (correction >= observations) {
        throw Error({"VALUE", "RANGE"}, "bad ddof \"{}\": must be less than the {} observation{}",
                    correction, observations, observations == 1 ? "" : "s");
    }
    const double divisor = static_cast<double>(observations) - static_cast<double>(correction);
    return scalar_if_lone(sums / divisor / insert_axis(scale, 1) / scale, a);
}

Array correlation_coefficients(const Array& a, const std::optional<Array>& b, std::int64_t axis) {
    const Array sums = scatter_of(a, b, axis).sums;
    const Array spreads = apply(op::sqrt, apply(op::real, diagonal(sums, 0)));
    const Array ratios = sums / (insert_axis(spreads, 1) * spreads);
    // Rounding may take a ratio past 1.
    return scalar_if_lone(ratios / maximum(apply(op::abs, ratios), 1.0), a);
}

Array cross_product(const Array& a, const Array& b, std::int64_t axis) {
    const Array u = components_last(a, axis);
    const Array v = components_last(b, axis);
    const std::int64_t length = u.shape().back();
    if ((length != 2 && length != 3) || v.shape().back() != length) {
        throw Error({"VALUE", "SHAPE"},
                    "can't cross shapes {} and {}: axis {} must have 3 components in both, or 2",
                    describe(a.shape()), describe(b.shape()), axis);
    }
    const auto turned = [](const Array& vectors, std::int64_t steps) {
        return roll(vectors, {-steps}, {-1});
    };
    const Array products = turned(u, 1) * turned(v, 2) - turned(u, 2) * turned(v, 1);
    const std::size_t last = products.rank() - 1;
    return length == 2 ? layer(products, last, 1)
                       : move_axis(products, last, resolve_axis(axis, products.rank()));
}

}  // namespace pinion
