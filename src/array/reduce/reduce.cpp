#include "array/reduce/reduce.hpp"

#include "array/core/dispatch.hpp"
#include "array/core/placement.hpp"
#include "array/graph/defer.hpp"
#include "array/host/fold.hpp"
#include "array/operations/elementwise.hpp"
#include "array/operations/precision.hpp"
#include "array/shape/create.hpp"
#include "array/shape/views.hpp"
#include "base/error.hpp"

namespace pinion {
namespace {

Scalar extreme(DType type, bool greatest) {
    return dispatch(type, [&]<class T>() {
        using Limits = std::numeric_limits<T>;
        if constexpr (std::is_integral_v<T>) {
            return Scalar(greatest ? Limits::max() : Limits::min());
        } else if constexpr (std::is_floating_point_v<T>) {
            return Scalar(greatest ? Limits::infinity() : -Limits::infinity());
        } else {
            throw Error({"VALUE", "TYPE"}, "{} values have no order", name_of(type));
            return Scalar(type);
        }
    });
}

Shape kept_shape(const Shape& shape, const Axes& resolved) {
    Shape kept = shape;
    for (std::size_t i = resolved.size(); i-- > 0;) {
        kept.erase(static_cast<std::size_t>(resolved[i]));
    }
    return kept.empty() ? Shape{1} : kept;
}

Array fold_elements(const Fold& fold, const Array& array, const Axes& axes) {
    if (choose_device(array) == nullptr) {
        return fold_on_host(fold.operation, array, axes);
    }
    return defer_reduce(fold.operation, fold.identity, array, axes,
                        kept_shape(array.shape(), axes));
}

void require_elements(std::int64_t count, std::string_view result) {
    if (count == 0) {
        throw Error({"VALUE", "EMPTY"}, "an empty array has no {}", result);
    }
}

}  // namespace

Fold fold_for(Reduction reduction, DType type) {
    switch (reduction) {
        case Reduction::sum:
            return {op::add, Scalar(total_type(type))};
        case Reduction::product:
            return {op::multiply, Scalar(1).cast(total_type(type))};
        case Reduction::minimum:
            return {op::minimum, extreme(type, true)};
        case Reduction::maximum:
            return {op::maximum, extreme(type, false)};
        case Reduction::all:
            return {op::logical_and, Scalar(true)};
        default:
            return {op::logical_or, Scalar(false)};
    }
}

std::int64_t reduced_count(const Shape& shape, const Axes& axes) {
    std::int64_t count = 1;
    for (const std::int64_t axis : resolve_axes(axes, shape.size())) {
        count *= shape[static_cast<std::size_t>(axis)];
    }
    return count;
}

Mark mark_after_reducing(const Array& array, const Axes& axes) {
    const Axes resolved = resolve_axes(axes, array.rank());
    const bool keeps_last_axis = !resolved.contains(static_cast<std::int64_t>(array.rank()) - 1);
    if (resolved.size() == array.rank() || (array.is_row() && !keeps_last_axis)) {
        return Mark::scalar;
    }
    return array.has_channels() && keeps_last_axis ? array.mark() : Mark::none;
}

Array reduce(Reduction reduction, const Array& array, const Axes& axes) {
    const Axes resolved = resolve_axes(axes, array.rank());
    const Fold fold = fold_for(reduction, array.type());
    const std::int64_t count = reduced_count(array.shape(), resolved);
    const Shape shape = kept_shape(array.shape(), resolved);
    if (reduction == Reduction::minimum || reduction == Reduction::maximum) {
        require_elements(count, reduction == Reduction::minimum ? "minimum" : "maximum");
    }
    const Mark mark = mark_after_reducing(array, resolved);
    if (array.size() == 0) {
        return full(fold.identity, shape).with_mark(mark);
    }
    const Array values = cast(array, fold.identity.type());
    const Array result = count == 1 ? values : fold_elements(fold, values, resolved);
    return reshape(result, shape).with_mark(mark);
}

Array reduce_where(Reduction reduction, const Array& array, const Array& mask, const Axes& axes) {
    const Scalar identity = fold_for(reduction, array.type()).identity;
    return reduce(reduction, where(mask, cast(array, identity.type()), Array(identity)), axes);
}

Array unless_in_doubt(const Array& plain, const Array& doubt,
                      const std::function<Array()>& careful) {
    if (doubt.storage().is_on_host() && !any_of(doubt)) {
        return plain;
    }
    return where(doubt, careful(), plain);
}

Scalar reduce_all(Reduction reduction, const Array& array) {
    return reduce(reduction, array, all_axes(array.rank())).item();
}

bool any_of(const Array& array) {
    return reduce_all(Reduction::any, array).as<bool>();
}

Array mean(const Array& array, const Axes& axes) {
    const std::int64_t count = reduced_count(array.shape(), axes);
    require_elements(count, "mean");
    // Narrower integers cannot overflow their 64-bit sum, which is exact.
    const bool may_overflow = has_more_digits_than_float64(array.type());
    const Array total =
        reduce(Reduction::sum, may_overflow ? cast(array, DType::float64) : array, axes);
    return total / static_cast<double>(count);
}

Array spread(const Array& reduced, const Shape& shape, const Axes& axes) {
    Shape with_ones = shape;
    for (const std::int64_t axis : resolve_axes(axes, shape.size())) {
        with_ones[static_cast<std::size_t>(axis)] = 1;
    }
    return stretch(reshape(reduced, with_ones), shape);
}

}  // namespace pinion
