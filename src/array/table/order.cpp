#include "array/table/order.hpp"

#include "array/operations/elementwise.hpp"
#include "array/shape/create.hpp"
#include "array/shape/views.hpp"
#include "array/sort/key.hpp"
#include "array/sort/search.hpp"
#include "array/sort/sort.hpp"
#include "base/bounds.hpp"

namespace pinion {
namespace {

/// Reals as `==` takes each of them, as a plain number, beside an array of the type `other`.
Array rounded_beside(const Array& numbers, DType other) {
    if (numbers.type() != DType::float64 || other != DType::float32) {
        return numbers;
    }
    const Array rounded = cast(cast(numbers, other), DType::float64);
    return where(apply(op::is_inf, rounded) || rounded == 0, numbers, rounded);
}

}  // namespace

Array with_reversed_order(const Array& array) {
    require_order(array.type(), "sort");
    if (array.type() == DType::boolean) {
        return !array;
    }
    // Negating would wrap the least integer, and all unsigned ones.
    return is_exact(array.type()) ? apply(op::bit_not, array) : -array;
}

Array order_by_keys(std::span<const Array> keys) {
    Array order = argsort(keys.back(), 0);
    for (std::size_t key = keys.size() - 1; key-- > 0;) {
        order = elements_at(order, argsort(elements_at(keys[key], order), 0));
    }
    return order;
}

Array top_positions(const Array& array, std::int64_t count, std::int64_t axis, bool is_largest) {
    const std::size_t along = resolve_axis(axis, array.rank());
    check_between("k", count, 0, array.extent(along));
    const Array order = argsort(is_largest ? with_reversed_order(array) : array, axis);
    // A view would hold on to all the positions.
    return copy(narrow(order, along, 0, count));
}

Array take_along(const Array& array, const Array& places, std::int64_t axis) {
    const std::size_t along = resolve_axis(axis, array.rank());
    const Strides strides = Layout::row_major(array.shape()).strides;
    Array indices = places * strides[along];
    for (std::size_t other = 0; other < array.rank(); ++other) {
        if (other != along) {
            indices = indices + grid(places.shape(), other) * strides[other];
        }
    }
    return elements_at(flat(array), indices).with_channels_of(array);
}

Array is_among(const Array& array, const Array& values) {
    if (values.size() == 0) {
        return full(Scalar(false), array.shape()).with_mark(array.mark());
    }
    const Array wanted = array.is_scalar() ? rounded_beside(array, values.type()) : array;
    const Array sorted = sort(flat(rounded_beside(values, array.type())), 0).with_mark(Mark::none);
    const Array place = minimum(search_sorted(sorted, wanted, Side::left), sorted.size() - 1);
    return (elements_at(sorted, place).with_mark(array.mark()) == wanted).with_mark(array.mark());
}

}  // namespace pinion
