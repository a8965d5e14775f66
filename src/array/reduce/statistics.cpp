#include "array/reduce/statistics.hpp"

#include <cmath>
#include <limits>

#include "array/operations/elementwise.hpp"
#include "array/operations/precision.hpp"
#include "array/reduce/products.hpp"
#include "array/reduce/reduce.hpp"
#include "base/error.hpp"

namespace pinion {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

Array is_nan(const Array& array) {
    return apply(op::is_nan, array);
}

// The index of the first true element, or `count` if there is none.
Array first_true(const Array& mask, const Axes& axes, std::int64_t count) {
    Layout layout{mask.shape(), Strides::filled(mask.rank(), 0), 0};
    const Axes resolved = resolve_axes(axes, mask.rank());
    std::int64_t stride = 1;
    for (std::size_t i = resolved.size(); i-- > 0;) {
        const auto axis = static_cast<std::size_t>(resolved[i]);
        layout.strides[axis] = stride;
        stride *= mask.extent(axis);
    }
    return reduce(Reduction::minimum, where(mask, positions(count).view(layout), count), axes);
}

Array index_of_extreme(Reduction which, const Array& array, const Axes& axes) {
    const Array matches = array == spread(reduce(which, array, axes), array.shape(), axes);
    return first_true(is_exact(array.type()) ? matches : matches || is_nan(array), axes,
                      reduced_count(array.shape(), axes));
}

Array extreme_of_numbers(Reduction which, const Array& array, const Axes& axes) {
    return reduce(which, replace_nan(array, which == Reduction::minimum ? infinity : -infinity),
                  axes);
}

Array nan_extreme(Reduction which, const Array& array, const Axes& axes) {
    Array extreme = extreme_of_numbers(which, array, axes);
    if (is_exact(array.type())) {
        return extreme;
    }
    return where(reduce(Reduction::all, is_nan(array), axes), not_a_number, extreme);
}

Array nan_index_of_extreme(Reduction which, const Array& array, const Axes& axes) {
    const Array extreme = spread(extreme_of_numbers(which, array, axes), array.shape(), axes);
    const std::int64_t count = reduced_count(array.shape(), axes);
    const Array index = first_true(array == extreme, axes, count);
    return where(index == count, -1, index);
}

Array sum_of_powers(const Array& sizes, const Axes& axes, double order) {
    return reduce(Reduction::sum, order == 2 ? square(sizes) : apply(op::power, sizes, order),
                  axes);
}

Array root_of(const Array& total, double order) {
    return order == 2 ? apply(op::sqrt, total) : apply(op::root, total, order);
}

}  // namespace

Array replace_nan(const Array& array, double value) {
    return is_exact(array.type()) ? array : where(is_nan(array), value, array);
}

Extremes finite_extremes(const Array& values, const Axes& axes) {
    if (is_exact(values.type())) {
        return {reduce(Reduction::minimum, values, axes), reduce(Reduction::maximum, values, axes)};
    }
    const auto finite_or = [&](double other) {
        return where(apply(op::is_finite, values), values, other);
    };
    return {reduce(Reduction::minimum, finite_or(infinity), axes),
            reduce(Reduction::maximum, finite_or(-infinity), axes)};
}

Array argmin(const Array& array, const Axes& axes) {
    return index_of_extreme(Reduction::minimum, array, axes);
}

Array argmax(const Array& array, const Axes& axes) {
    return index_of_extreme(Reduction::maximum, array, axes);
}

Array count_nonzero(const Array& array, const Axes& axes) {
    return reduce(Reduction::sum, cast(array, DType::boolean), axes);
}

Array dot(const Array& a, const Array& b, const Axes& axes) {
    const DType type = total_type(common_type(a, b));
    const Array left = is_complex(a.type()) ? apply(op::conj, a) : a;
    return reduce(Reduction::sum, adopt(left, type) * adopt(b, type), axes);
}

Array norm(const Array& array, const Axes& axes, double order) {
    if (!(order > 0)) {
        throw Error({"VALUE", "RANGE"}, "the order of a norm must be above 0");
    }
    const Array values = is_exact(array.type()) ? cast(array, DType::float64) : array;
    const Array sizes = apply(op::abs, values);
    if (order == 1 || array.size() == 0) {
        return reduce(Reduction::sum, sizes, axes);
    }
    if (std::isinf(order)) {
        return reduce(Reduction::maximum, sizes, axes);
    }
    const Array total = sum_of_powers(sizes, axes, order);
    const Array has_vanished = total < limits_of(sizes.type()).least_safe_sum;
    return unless_in_doubt(root_of(total, order), has_vanished || total == infinity, [&] {
        if (order == 2) {
            // Fixed scales serve for squares, and so all the sums come from one pass.
            const double scale = sizes.type() == DType::float32 ? 0x1p86 : 0x1p600;
            const auto scaled_by = [&](double factor) {
                return root_of(sum_of_powers(sizes * factor, axes, order), order) * (1 / factor);
            };
            return where(has_vanished, scaled_by(scale), scaled_by(1 / scale));
        }
        const Array largest = reduce(Reduction::maximum, sizes, axes);
        const Array scale = where(largest == 0 || largest == infinity, 1, largest);
        const Array scaled = sizes / spread(scale, sizes.shape(), axes);
        return scale * root_of(sum_of_powers(scaled, axes, order), order);
    });
}

Array nan_sum(const Array& array, const Axes& axes) {
    return reduce(Reduction::sum, replace_nan(array, 0), axes);
}

Array nan_product(const Array& array, const Axes& axes) {
    return product_of(replace_nan(array, 1), axes);
}

Array nan_minimum(const Array& array, const Axes& axes) {
    return nan_extreme(Reduction::minimum, array, axes);
}

Array nan_maximum(const Array& array, const Axes& axes) {
    return nan_extreme(Reduction::maximum, array, axes);
}

Array nan_argmin(const Array& array, const Axes& axes) {
    return nan_index_of_extreme(Reduction::minimum, array, axes);
}

Array nan_argmax(const Array& array, const Axes& axes) {
    return nan_index_of_extreme(Reduction::maximum, array, axes);
}

}  // namespace pinion
