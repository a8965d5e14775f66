#include "array/sort/quantile.hpp"
#include "array/sort/search.hpp"
#include "array/sort/sort.hpp"
#include "array/table/order.hpp"
#include "lang/functions/function.hpp"

namespace pinion {

template <>
Side from_value(const Value& value) {
    return static_cast<Side>(choose("side", value.text(), {"left", "right"}));
}

namespace {

// A result with an element for each of `question`'s is a number if that is one.
Value like(const Array& question, const Array& answer) {
    return plain(question.has_channels() ? answer : answer.with_mark(question.mark()));
}

Value positions_in(const Array& sorted, const Array& values, Side side) {
    return like(values, search_sorted(sorted, values, side));
}

Value values_at(const Array& x, const Array& known_x, const Array& known_y,
                const std::optional<Scalar>& left, const std::optional<Scalar>& right) {
    return like(x, interpolate(x, known_x, known_y, left, right));
}

template <Nans Treatment>
Value median_along(const Array& array, const Axes& axes) {
    return plain(median(array, axes, Treatment));
}

template <Nans Treatment>
Value quantile_along(const Array& array, const Array& fractions, const Axes& axes) {
    return plain(quantile(array, fractions, axes, Treatment));
}

List top_along(const Array& array, std::int64_t count, std::int64_t axis, bool is_largest) {
    const Array places = top_positions(array, count, axis, is_largest);
    return {take_along(array, places, axis), places};
}

constexpr std::array sorting_rows{
    keeping_masks(function<sort>("sort", "a, axis=0",
                                 "The elements in rising order along an axis, NaN last.")),
    function<argsort>("argsort", "a, axis=0",
                      "The positions that sort an axis; equal elements keep their order."),
    function<top_along>("topk", "a, k, axis=0, *, largest=1",
                        "The k greatest or least elements along an axis, and their positions."),
    function<positions_in>("searchsorted", R"(sorted, values, side="left")",
                           "Where each value would go in a sorted vector."),
    function<values_at>("interp", "x, xp, fp, left=, right=",
                        "The values at x of the straight lines through the points (xp, fp)."),
    reducing(function<median_along<Nans::propagate>>("median", "a, axis=0",
                                                     "The middle value along axes.")),
    reducing(function<quantile_along<Nans::propagate>>(
        "quantile", "a, q, axis=0", "The value that the fraction q of the elements lie below.")),
    reducing(function<median_along<Nans::skip>>("nanmedian", "a, axis=0",
                                                "The median of what is not NaN.")),
    reducing(function<quantile_along<Nans::skip>>("nanquantile", "a, q, axis=0",
                                                  "The quantile of what is not NaN.")),
};

}  // namespace

extern const FunctionGroup sorting_functions{"Sorting and searching", sorting_rows};

}  // namespace pinion
