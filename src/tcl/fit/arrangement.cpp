#include "tcl/fit/arrangement.hpp"

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/shape/join.hpp"
#include "array/shape/views.hpp"

namespace pinion::fit {
namespace {

void check_real(const Array& array, std::string_view name) {
    if (is_complex(array.type())) {
        throw Error({"VALUE", "TYPE"}, "{} must be real: fit the two parts as points of one fit",
                    name);
    }
}

}  // namespace

Arrangement::Arrangement(const Shape& y, const Axes& axes) : y_(y) {
    const Axes along = resolve_axes(axes, y.size());
    for (const bool is_along : {false, true}) {
        for (std::size_t axis = 0; axis < y.size(); ++axis) {
            if (along.contains(static_cast<std::int64_t>(axis)) == is_along) {
                (is_along ? points_ : fits_).push_back(y[axis]);
                order_.push_back(static_cast<std::int64_t>(axis));
            }
        }
    }
}

bool Arrangement::suits(const Shape& shape) const {
    return shape == points_ || shape == Shape{points()} ||
           (shape.size() == y_.size() && can_stretch(shape, y_));
}

Array Arrangement::as_rows(const Array& array, std::string_view name) const {
    return layer(as_layers(insert_axis(array.with_mark(Mark::none), 0), name), 0, 0);
}

Array Arrangement::as_layers(const Array& array, std::string_view name) const {
    check_real(array, name);
    const std::int64_t layers = array.extent(0);
    const Shape result{layers, fits(), points()};
    Shape each = array.shape();
    each.erase(0);
    if (each == points_ || each == Shape{points()} || each == Shape{1}) {
        return stretch(reshape(array, {layers, 1, each.product()}), result);
    }
    if (!suits(each)) {
        throw Error(
            {"VALUE", "SHAPE"}, "{} has shape {}, but a fit's points have {}{}", name,
            describe(each), describe(points_),
            is_single() ? "" : fmt::format(", and ydata has {}: check axis=", describe(y_)));
    }
    Shape whole = y_;
    whole.insert(0, layers);
    Axes order{0};
    for (const std::int64_t axis : order_) {
        order.push_back(axis + 1);
    }
    // Each round reads all of it, a fit at a time.
    const Array rows = reshape(permute(stretch(array, whole), order), result).with_mark(Mark::none);
    return rows.strides().back() > 1 ? copy(rows) : rows;
}

Array Arrangement::as_columns(const List& items, std::string_view name) const {
    std::vector<Array> columns;
    bool is_shared = true;
    for (const Value& item : items) {
        const Array& column = columns.emplace_back(item.array());
        check_real(column, name);
        is_shared = is_shared && column.size() == 1;
        if (column.size() != 1 && (is_single() || !can_stretch(column.shape(), fits_))) {
            throw Error({"VALUE", "SHAPE"}, "an item of {} has shape {}, but must be a number{}",
                        name, describe(column.shape()),
                        is_single() ? "" : fmt::format(" or have shape {}", describe(fits_)));
        }
    }
    for (Array& column : columns) {
        column = cast(column, DType::float64).with_mark(Mark::none);
        column = flat(is_shared ? column : stretch(column, fits_));
    }
    const Array table = copy(swap_axes(stack(columns), 0, 1));
    return stretch(table, {fits(), std::ssize(items)});
}

Value Arrangement::restored(const Array& rows) const {
    Axes order;
    Shape shape;
    for (std::size_t axis = 1; axis < rows.rank(); ++axis) {
        order.push_back(static_cast<std::int64_t>(axis));
        shape.push_back(rows.extent(axis));
    }
    order.push_back(0);
    for (const std::int64_t extent : fits_) {
        shape.push_back(extent);
    }
    return shape.empty() ? Value(rows.item()) : Value(reshape(permute(rows, order), shape));
}

}  // namespace pinion::fit
