#include "array/sort/search.hpp"

#include <algorithm>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/operations/precision.hpp"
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

Array search_in_type(const Array& table, const Array& wanted, Side side) {
    const bool has_work = table.size() > 0 && wanted.size() > 0;
    Device* const device =
        has_work ? choose_device(wanted.size(), table.type(), {&table, &wanted}, HostCost{100})
                 : nullptr;
    return device != nullptr ? search_on_device(*device, table, wanted, side)
                             : search_on_host(table, wanted, side);
}

// No element lies between a value and the nearest one of the table's type, so the value goes just
// before or just after the elements that equal that.
Array search_across_types(const Array& table, const Array& values, Side side) {
    const Array nearest = saturate(values, table.type());
    const Array goes_after = side == Side::left ? values > nearest : values >= nearest;
    const Array place = where(goes_after, search_in_type(table, nearest, Side::right),
                              search_in_type(table, nearest, Side::left));
    return where(apply(op::is_nan, values), table.size(), place);
}

// The values at `at` of the lines from (x0, y0) to (x1, y1).
Array line_between(const Array& at, const Array& x0, const Array& x1, const Array& y0,
                   const Array& y1) {
    const DType real_type = part_type(y0.type());
    const auto distance = [&](const Array& from, const Array& to) {
        return cast(precise_difference(to, from), real_type);
    };
    const Array along = distance(x0, at);
    const Array width = distance(x0, x1);
    const Array slope = (y1 - y0) / width;

    // A slope can overflow or vanish where the points are ordinary. Weights cannot, and they also
    // serve for a line from or to an infinity.
    const auto half = [&](const Array& x) { return cast(x, real_type) * 0.5; };
    const Array weight = where(apply(op::is_inf, width),
                               (half(at) - half(x0)) / (half(x1) - half(x0)), along / width);
    const RealLimits limits = limits_of(real_type);
    const Array steepness = apply(op::abs, slope);
    return where(steepness >= limits.least_normal && steepness <= limits.greatest,
                 slope * along + y0, y0 * (1 - weight) + y1 * weight);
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
    const Array table = as_vector(sorted, "the sorted array");
    const Array result = needs_exact_comparison(sorted, values)
                             ? search_across_types(table, values, side)
                             : search_in_type(cast(table, type), cast(values, type), side);
    return result.with_channels_of(values);
}

Array interpolate(const Array& x, const Array& known_x, const Array& known_y,
                  const std::optional<Scalar>& left, const std::optional<Scalar>& right) {
    const DType x_type = inexact_type(common_type(x, known_x));
    require_order(x_type, "interpolate at");
    const DType y_type = promote(x_type, inexact_type(known_y.type()));
    // Neither time stamps in integers nor reals among integer points may be rounded.
    const auto place = [&](const Array& a) {
        if (has_more_digits_than_float64(a.type())) {
            return a;
        }
        return cast(a, is_exact(known_x.type()) ? part_type(y_type) : x_type);
    };
    const Array xs = place(as_vector(known_x, "the array of points"));
    const Array ys = cast(as_vector(known_y, "the array of values"), y_type);
    const Array at = place(x);
    check_points(xs, ys);

    const std::int64_t last = xs.size() - 1;
    const Array reached = search_sorted(xs, at, Side::right);
    const Array before = maximum(reached - 1, 0);
    const Array after = minimum(reached, last);
    const Array x0 = elements_at(xs, before);
    const Array x1 = elements_at(xs, after);
    const Array y0 = elements_at(ys, before);
    const Array y1 = elements_at(ys, after);

    // The line is NaN beyond the ends, where both points are one.
    Array result =
        where(at == x0 || y0 == y1 || before == after, y0, line_between(at, x0, x1, y0, y1));
    if (left) {
        result = where(at < x0, cast(Array(*left), y_type), result);
    }
    if (right) {
        result = where(at > x1, cast(Array(*right), y_type), result);
    }
    return where(apply(op::is_nan, at), cast(at, y_type), result);
}

}  // namespace pinion
