#include "array/table/summary.hpp"

#include "array/bins/sum_by_key.hpp"
#include "array/core/dispatch.hpp"
#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/operations/precision.hpp"
#include "array/reduce/reduce.hpp"
#include "array/reduce/statistics.hpp"
#include "array/scan/cumulative.hpp"
#include "array/shape/create.hpp"
#include "array/shape/views.hpp"
#include "array/sort/key.hpp"
#include "array/table/order.hpp"

namespace pinion {
namespace {

/// The groups of a column's elements, in which each position within a row has groups of its own.
Groups groups_of_elements(const Groups& rows, std::int64_t width) {
    if (width == 1) {
        return rows;
    }
    const auto widened = [&](const Array& numbers) {
        return flat(insert_axis(numbers, 1) * width + positions(width));
    };
    return {widened(rows.members), widened(rows.firsts),
            flat(stretch(insert_axis(rows.sizes, 1), {rows.count(), width}))};
}

/// A vector whose elements are in groups.
class Grouped {
public:
    Grouped(Array values, Groups groups) : values_(std::move(values)), groups_(std::move(groups)) {}

    Array count() const {
        return is_exact(values_.type()) ? groups_.sizes : total(!apply(op::is_nan, values_));
    }

    Array sum() const { return total(present()); }

    Array mean() const {
        const DType type = averaged_type();
        const Array counts = cast(count(), part_type(type));
        const Array terms =
            has_more_digits_than_float64(values_.type()) ? cast(values_, type) : present();
        Array plain = cast(total(terms), type) / counts;
        const Array has_overflowed = !apply(op::is_finite, plain) && counts > 0;
        if (is_exact(values_.type()) || !any_of(has_overflowed)) {
            return plain;
        }
        // No array has enough elements for a sum of these to overflow.
        constexpr double headroom = 0x1p48;
        return where(has_overflowed, total(terms * (1 / headroom)) / counts * headroom, plain);
    }

    // A CPU takes far longer to sort the elements than to look at each.
    Array extreme(bool is_maximum) const {
        require_order(values_.type(), "take the extremes of");
        const Device* const device = choose_device(values_);
        if (device == nullptr || device->is_cpu()) {
            return extreme_on_host(is_maximum);
        }
        return elements_at(sorted(), is_maximum ? starts() + maximum(count() - 1, 0) : starts());
    }

    Array median() const {
        const Array elements = cast(sorted(), averaged_type());
        const Array first = starts();
        const Array counts = count();
        const Array low = elements_at(elements, first + (counts - 1) / 2);
        const Array high = elements_at(elements, first + counts / 2);
        // Halving first cannot overflow.
        return where(low == high, low, low * 0.5 + high * 0.5);
    }

private:
    DType averaged_type() const {
        return is_exact(values_.type()) ? DType::float64 : values_.type();
    }
    Array present() const { return is_exact(values_.type()) ? values_ : replace_nan(values_, 0); }
    Array total(const Array& terms) const {
        return sum_by_key(groups_.members, terms, groups_.count());
    }

    /// Each group's elements in rising order, with NaN last; and where each group starts there.
    Array sorted() const {
        return elements_at(values_, order_by_keys(std::array{groups_.members, values_}));
    }
    Array starts() const { return cumulative_sum(groups_.sizes, 0) - groups_.sizes; }

    Array extreme_on_host(bool is_maximum) const {
        const Array values = dense_on_host(values_);
        const Array members = dense_on_host(groups_.members);
        const Array firsts = dense_on_host(groups_.firsts);
        Array result(values.type(), {groups_.count()});
        dispatch(values.type(), [&]<class T>() {
            if constexpr (!ComplexElement<T>) {
                const T* const in = values.host_data<T>();
                T* const best = result.writable_host_data<T>();
                const auto* const first = firsts.host_data<std::int64_t>();
                const auto* const member = members.host_data<std::int64_t>();
                std::transform(first, first + firsts.size(), best,
                               [&](std::int64_t i) { return in[i]; });
                for (std::int64_t i = 0, size = values.size(); i < size; ++i) {
                    T& held = best[member[i]];
                    if ((is_maximum ? in[i] > held : in[i] < held) || std::isnan(held)) {
                        held = in[i];
                    }
                }
            }
        });
        return result;
    }

    Array values_;
    Groups groups_;
};

Array statistic_of(Statistic statistic, const Grouped& grouped) {
    switch (statistic) {
        case Statistic::count:
            return grouped.count();
        case Statistic::sum:
            return grouped.sum();
        case Statistic::mean:
            return grouped.mean();
        case Statistic::median:
            return grouped.median();
        default:
            return grouped.extreme(statistic == Statistic::maximum);
    }
}

}  // namespace

Array summarise(Statistic statistic, const Array& column, const Groups& groups) {
    Shape shape = column.shape();
    shape[0] = 1;
    const Grouped grouped(flat(column).with_mark(Mark::none),
                          groups_of_elements(groups, shape.product()));
    shape[0] = groups.count();
    return reshape(statistic_of(statistic, grouped), shape).with_mark(Mark::none);
}

}  // namespace pinion
