#include "array/sort/search.hpp"

#include <algorithm>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/shape/views.hpp"
#include "array/sort/key.hpp"
#include "array/sort/search.cl.hpp"
#include "base/error.hpp"

namespace pinion {
namespace {

Array search_on_host(const Array& sorted, const Array& values, Side side) {
    const Array table = dense_on_host(sorted);
    Array result(DType::int64, values.shape());
    auto* out = result.writable_host_data<std::int64_t>();
    for (const std::uint64_t key : keys_on_host(values)) {
        std::int64_t place = 0;
        for (std::int64_t left = table.size(); left > 0; left /= 2) {
            const std::uint64_t probe = key_on_host(table, place + (left - 1) / 2);
            if (probe < key || (side == Side::right && probe == key)) {
                place += left - left / 2;
            }
        }
        *out++ = place;
    }
    return result;
}

Array search_on_device(Device& device, const Array& sorted, const Array& values, Side side) {
    Defines defines;
    add_key_defines(defines, sorted.type());
    const Array table = dense_on_device(sorted, device);
    const Array wanted = dense_on_device(values, device);
    Array result(DType::int64, values.shape());
    device.launch(device.kernel(search_cl, "search_sorted", defines),
                  Range::covering(static_cast<std::size_t>(values.size()), device.group_size(128)),
                  {result.output(device), table.buffer(device), table.size(), wanted.input(device),
                   wanted.size(), static_cast<cl_uint>(side == Side::right)});
    return result;
}

void check_points(const Array& xs, const Array& ys) {
    if (xs.size() != ys.size()) {
        throw Error({"VALUE", "SHAPE"}, "can't interpolate {} values at {} points", ys.size(),
                    xs.size());
    }
    if (xs.size() == 0) {
        throw Error({"VALUE", "EMPTY"}, "can't interpolate without any points");
    }
    const std::int64_t gaps = xs.size() - 1;
    if (gaps > 0 && any_of(!(narrow(xs, 0, 0, gaps) <= narrow(xs, 0, 1, gaps)))) {
        throw Error({"VALUE", "RANGE"}, "can't interpolate: the points must be in rising order");
    }
}

}  // namespace

Array search_sorted(const Array& sorted, const Array& values, Side side) {
    const DType type = type_to_compare(sorted, values);
    require_order(type, "search");
    const Array table = cast(as_vector(sorted, "the sorted array"), type);
    const Array wanted = cast(values, type);
    const bool has_work = table.size() > 0 && wanted.size() > 0;
    Device* const device =
        has_work ? choose_device(wanted.size(), type, {&table, &wanted}) : nullptr;
    const Array result = device != nullptr ? search_on_device(*device, table, wanted, side)
                                           : search_on_host(table, wanted, side);
    return result.with_channels(values.has_channels());
}

Array interpolate(const Array& x, const Array& known_x, const Array& known_y,
                  const std::optional<Scalar>& left, const std::optional<Scalar>& right) {
    const DType x_type = inexact_type(common_type(x, known_x));
    require_order(x_type, "interpolate at");
    const DType y_type = promote(x_type, inexact_type(known_y.type()));
    const Array xs = cast(as_vector(known_x, "the array of points"), x_type);
    const Array ys = cast(as_vector(known_y, "the array of values"), y_type);
    const Array at = cast(x, x_type);
    check_points(xs, ys);

    const std::int64_t last = xs.size() - 1;
    const Array reached = search_sorted(xs, at, Side::right);
    const Array before = maximum(reached - 1, 0);
    const Array after = minimum(reached, last);
    const Array x0 = elements_at(xs, before);
    const Array x1 = elements_at(xs, after);
    const Array y0 = elements_at(ys, before);
    const Array y1 = elements_at(ys, after);

    const DType real_type = part_type(y_type);
    // The line is NaN between equal infinities, and beyond the ends, where both points are one.
    // Where it starts at an infinity, it can only be followed from the other point.
    const Array slope = (y1 - y0) / cast(x1 - x0, real_type);
    const Array line = where(apply(op::is_inf, y0), slope * cast(at - x1, real_type) + y1,
                             slope * cast(at - x0, real_type) + y0);
    Array result = where(at == x0 || y0 == y1 || before == after, y0, line);
    if (left) {
        result = where(at < x0, cast(Array(*left), y_type), result);
    }
    if (right) {
        result = where(at > x1, cast(Array(*right), y_type), result);
    }
    return where(apply(op::is_nan, at), cast(at, y_type), result);
}

}  // namespace pinion
