#include "array/scan/cumulative.hpp"

#include <algorithm>
#include <vector>

#include "array/core/dispatch.hpp"
#include "array/core/lines.hpp"
#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/operations/precision.hpp"
#include "array/reduce/reduce.hpp"
#include "array/scan/accumulation.hpp"
#include "array/scan/device_scan.hpp"
#include "array/shape/views.hpp"
#include "array/sort/key.hpp"
#include "base/bounds.hpp"

namespace pinion {
namespace {

template <class T, class Result>
void scan_lines(Accumulation accumulation, const T* in, Result* out, const Lines& lines) {
    using Total = HostTotal<T>;
    std::vector<Total> totals(static_cast<std::size_t>(lines.inner));
    for (std::int64_t outer = 0; outer < lines.outer; ++outer) {
        for (std::int64_t row = 0; row < lines.length; ++row) {
            for (Total& total : totals) {
                const auto element = convert<Total>(*in++);
                if (row == 0) {
                    total = element;
                } else {
                    total = accumulation == Accumulation::sum ? total + element : total * element;
                }
                *out++ = convert<Result>(total);
            }
        }
    }
}

template <class T>
void scan_extremes(bool is_maximum, const T* in, T* out, const Lines& lines) {
    for (std::int64_t outer = 0; outer < lines.outer; ++outer) {
        out = std::copy_n(in, lines.inner, out);
        in += lines.inner;
        for (std::int64_t i = lines.inner; i < lines.length * lines.inner; ++i, ++in, ++out) {
            const T before = out[-lines.inner];
            const bool stays = (is_maximum ? before > *in : before < *in) || std::isnan(before);
            *out = stays ? before : *in;
        }
    }
}

DType scanned_type(Accumulation accumulation, DType type) {
    return is_extreme(accumulation) ? type : total_type(type);
}

Array scan_on_host(Accumulation accumulation, const Array& input, const Lines& lines) {
    Array result(scanned_type(accumulation, input.type()), input.shape());
    dispatch(input.type(), [&]<class T>() {
        if constexpr (!ComplexElement<T>) {
            if (is_extreme(accumulation)) {
                scan_extremes(accumulation == Accumulation::maximum, input.host_data<T>(),
                              result.writable_host_data<T>(), lines);
                return;
            }
        }
        using Result = Element<total_type(dtype_of<T>())>;
        scan_lines(accumulation, input.host_data<T>(), result.writable_host_data<Result>(), lines);
    });
    return result;
}

// A GPU's work-items would read these from places far apart, so they are quicker as rows.
bool are_few_columns(const Lines& lines) {
    constexpr std::int64_t most_columns = 7;
    constexpr std::int64_t least_length = 32;
    return lines.inner > 1 && lines.inner <= most_columns && lines.length >= least_length;
}

// A device multiplies stretches apart, and one can overflow or vanish although no running product
// does. Some product is then far from the one before it times its own factor.
bool has_left_range(const Array& factors, const Array& products, std::size_t axis) {
    const std::int64_t steps = factors.extent(axis) - 1;
    if (is_exact(factors.type()) || steps == 0) {
        return false;
    }
    const Array found = narrow(products, axis, 1, steps);
    const Array expected = narrow(products, axis, 0, steps) * narrow(factors, axis, 1, steps);
    const RealLimits limits = limits_of(factors.type());
    const Array allowed =
        apply(op::abs, expected) * std::sqrt(limits.epsilon) + limits.least_normal;
    return any_of(apply(op::is_finite, expected) && !(apply(op::abs, found - expected) <= allowed));
}

Array scan(Accumulation accumulation, const Array& array, std::int64_t axis) {
    const std::size_t along = resolve_axis(axis, array.rank());
    const Lines lines = Lines::along(array.shape(), along);
    const DType type = scanned_type(accumulation, array.type());
    if (array.size() == 0) {
        return cast(array, type);
    }
    Device* const device = choose_device(array);
    if (device != nullptr && !device->is_cpu() && are_few_columns(lines)) {
        const std::size_t last = array.rank() - 1;
        const Array rows = scan(accumulation, swap_axes(array, along, last), -1);
        return swap_axes(rows, along, last).with_channels_of(array);
    }
    if (device != nullptr) {
        const Array input = dense_on_device(array, *device);
        const Array result = scan_on_device(*device, accumulation, input, lines);
        if (accumulation != Accumulation::product || !has_left_range(input, result, along)) {
            return cast(result, type).with_channels_of(array);
        }
    }
    return scan_on_host(accumulation, dense_on_host(array), lines).with_channels_of(array);
}

}  // namespace

Array cumulative_sum(const Array& array, std::int64_t axis) {
    return scan(Accumulation::sum, array, axis);
}

Array cumulative_product(const Array& array, std::int64_t axis) {
    return scan(Accumulation::product, array, axis);
}

Array cumulative_minimum(const Array& array, std::int64_t axis) {
    require_order(array.type(), "take the least of");
    return scan(Accumulation::minimum, array, axis);
}

Array cumulative_maximum(const Array& array, std::int64_t axis) {
    require_order(array.type(), "take the greatest of");
    return scan(Accumulation::maximum, array, axis);
}

Array difference(const Array& array, std::int64_t order, std::int64_t axis) {
    const std::size_t along = resolve_axis(axis, array.rank());
    check_at_least("number of differences", order, 0);
    // Past the length of the axis nothing is left, and one step gives the type.
    const bool leaves_none = order >= array.extent(along) || array.size() == 0;
    // Even unsigned integers have negative differences.
    Array result = is_exact(array.type()) && order > 0 ? cast(array, DType::int64) : array;
    for (std::int64_t step = leaves_none ? std::max<std::int64_t>(order - 1, 0) : 0; step < order;
         ++step) {
        const std::int64_t count = std::max<std::int64_t>(array.extent(along) - step - 1, 0);
        result = narrow(result, along, count > 0 ? 1 : 0, count) - narrow(result, along, 0, count);
    }
    return result;
}

}  // namespace pinion
