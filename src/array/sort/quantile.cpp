#include "array/sort/quantile.hpp"

#include <cmath>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/reduce/statistics.hpp"
#include "array/shape/create.hpp"
#include "array/shape/views.hpp"
#include "array/sort/device_sort.hpp"
#include "array/sort/key.hpp"
#include "array/sort/select.hpp"
#include "base/bounds.hpp"
#include "base/error.hpp"

namespace pinion {
namespace {

// Each is quantiles x rows.
struct Neighbours {
    Array low;
    Array high;
    Array greatest;
};

// The elements behind each element of a result, as a row.
class RankedRows {
public:
    RankedRows(const Array& array, const Axes& axes, Nans nans)
        : length_(reduced_count(array.shape(), axes)), rows_(array), last_(length_ - 1) {
        require_order(array.type(), "take a quantile of");
        if (length_ == 0) {
            throw Error({"VALUE", "EMPTY"}, "can't take a quantile of no elements");
        }
        const Axes reduced = resolve_axes(axes, array.rank());
        Axes order;
        for (const std::int64_t axis : all_axes(array.rank())) {
            if (!reduced.contains(axis)) {
                order.push_back(axis);
                kept_.push_back(array.extent(static_cast<std::size_t>(axis)));
            }
        }
        mark_ = mark_after_reducing(array, reduced);
        for (const std::int64_t axis : reduced) {
            order.push_back(axis);
        }
        rows_ = reshape(permute(array, order), {kept_.product(), length_});
        if (nans == Nans::skip && !is_exact(array.type())) {
            last_ = maximum(count_nonzero(!apply(op::is_nan, rows_), {1}) - 1, 0);
            evaluate(last_);
        }
    }

    // The rank of the last element that counts: one for all rows, or one for each. NaN sorts last.
    const Array& last() const { return last_; }
    DType result_type() const { return is_exact(rows_.type()) ? DType::float64 : rows_.type(); }

    // The elements at two sets of ranks, which stretch to quantiles x rows.
    Neighbours at(const Array& low, const Array& high) const {
        const std::int64_t quantiles = low.rank() == 2 ? low.extent(0) : 1;
        const Shape shape{3, quantiles, kept_.product()};
        const Array set = grid(shape, 0);
        const Array ranks = reshape(where(set == 0, low, where(set == 1, high, last_)),
                                    {3 * quantiles, kept_.product()});
        const Array found = reshape(cast(elements_of_rank(ranks), result_type()), shape);
        return {layer(found, 0, 0), layer(found, 0, 1), layer(found, 0, 2)};
    }

    // Gives `values`, which are quantiles x rows, their final shape and the rows' NaNs.
    Array result(const Array& values, const Array& greatest, bool has_first_axis) const {
        Shape shape = kept_;
        if (has_first_axis || shape.empty()) {
            shape.insert(0, values.extent(0));
        }
        const Array result = where(apply(op::is_nan, greatest), greatest, values);
        // Left deferred, a few numbers would hold on to the whole sorted copy.
        evaluate(result);
        const bool is_vector = has_first_axis && mark_ == Mark::scalar;
        return reshape(result, shape).with_mark(is_vector ? Mark::none : mark_);
    }

private:
    Array elements_of_rank(const Array& ranks) const {
        Device* const device = device_for_sorting(rows_);
        if (device != nullptr && suits_selection(length_, ranks.extent(0))) {
            return select_ranks(*device, rows_, ranks);
        }
        return gather(sort_rows(device, rows_, SortResult::elements),
                      grid(ranks.shape(), 1) * length_ + ranks);
    }

    std::int64_t length_;
    Array rows_;
    Array last_;
    Shape kept_;
    Mark mark_ = Mark::none;
};

Array checked_fractions(const Array& fractions) {
    Array result =
        dense_on_host(cast(as_vector(fractions, "the array of quantiles"), DType::float64));
    for (std::int64_t i = 0; i < result.size(); ++i) {
        const double fraction = result.host_data<double>()[i];
        check_between("quantile", fraction, 0, 1);
    }
    return result;
}

}  // namespace

Array median(const Array& array, const Axes& axes, Nans nans) {
    const RankedRows rows(array, axes, nans);
    const auto [low, high, greatest] = rows.at(rows.last() / 2, (rows.last() + 1) / 2);
    // Halving first cannot overflow.
    return rows.result(where(low == high, low, low * 0.5 + high * 0.5), greatest, false);
}

Array quantile(const Array& array, const Array& fractions, const Axes& axes, Nans nans) {
    const Array wanted = checked_fractions(fractions);
    const RankedRows rows(array, axes, nans);
    const Array ranks = along_axis(wanted, 0, {wanted.size(), rows.last().size()}) * rows.last();
    const Array whole = apply(op::floor, ranks);
    const auto [low, high, greatest] =
        rows.at(cast(whole, DType::int64), cast(apply(op::ceil, ranks), DType::int64));
    const Array weight = stretch(cast(ranks - whole, rows.result_type()), low.shape());

    // Stepping from the nearer element keeps the result between the two.
    const Array gap = high - low;
    const Array stepped = where(weight < 0.5, low + gap * weight, high - gap * (1 - weight));
    const Array between =
        where(apply(op::is_finite, gap), stepped, low * (1 - weight) + high * weight);
    return rows.result(where(low == high, low, between), greatest, !fractions.is_scalar());
}

}  // namespace pinion
