#include "array/bins/histogram.hpp"
#include "array/bins/sum_by_key.hpp"
#include "array/scan/compact.hpp"
#include "array/scan/cumulative.hpp"
#include "base/error.hpp"
#include "lang/functions/channel_mark.hpp"
#include "lang/functions/interval.hpp"
#include "lang/functions/real_number.hpp"

namespace pinion {

template <>
Ends from_value(const Value& value) {
    const List ends = value.items();
    if (ends.size() != 2) {
        throw Error({"VALUE", "SHAPE"}, "a range must have 2 numbers, but has {}", ends.size());
    }
    return {real_number(ends[0]), real_number(ends[1])};
}

template <>
Interval from_value(const Value& value) {
    const Ends ends = from_value<Ends>(value);
    return {ends.low.as<double>(), ends.high.as<double>()};
}

/// The `bins` of a histogram, which has one of these.
struct BinsOrEdges {
    std::optional<std::int64_t> count;
    std::optional<Array> edges;
};

template <>
BinsOrEdges from_value(const Value& value) {
    const Array numbers = value.array();
    if (numbers.shape() == Shape{1}) {
        return {.count = value.whole_number()};
    }
    return {.edges = numbers};
}

namespace {

Array count_in_bins(const Array& array, const std::optional<BinsOrEdges>& bins,
                    const std::optional<Ends>& range, std::optional<ChannelMark> channels) {
    const Array elements = marked(array, channels);
    if (!bins || !bins->edges) {
        return histogram_within(elements, bins ? bins->count : std::nullopt, range);
    }
    if (range) {
        throw Error({"USAGE"}, "a histogram takes either the edges of its bins or a range");
    }
    return histogram_between(elements, *bins->edges);
}

constexpr std::array scan_rows{
    function<cumulative_sum>("cumsum", "a, axis=0", "The running sums along an axis."),
    function<cumulative_product>("cumprod", "a, axis=0", "The running products along an axis."),
    keeping_masks(function<cumulative_minimum>("cummin", "a, axis=0",
                                               "The least element so far along an axis.")),
    keeping_masks(function<cumulative_maximum>("cummax", "a, axis=0",
                                               "The greatest element so far along an axis.")),
    function<difference>(
        "diff", "a, n=1, axis=0",
        "Each element less the one before it along an axis, n times over; int64 for integers."),
    function<find_nonzero>("find", "a", "The positions in flat(a) of the non-zero elements."),
    function<count_in_bins>("histogram", "a, bins=, range=, *, channels=",
                            "The number of elements in each bin, for each channel."),
    function<sum_by_key>("sum_by_key", "keys, values, count=",
                         "For each key from 0, the sum of the values or rows that have it."),
};

}  // namespace

extern const FunctionGroup scan_functions{"Running totals and counts", scan_rows};

}  // namespace pinion
