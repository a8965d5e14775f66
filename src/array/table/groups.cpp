#include "array/table/groups.hpp"

#include <algorithm>
#include <optional>

#include "array/bins/histogram.hpp"
#include "array/core/placement.hpp"
#include "array/indexing/assign.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/scan/compact.hpp"
#include "array/scan/cumulative.hpp"
#include "array/shape/create.hpp"
#include "array/shape/rearrange.hpp"
#include "array/table/order.hpp"

namespace pinion {
namespace {

/// Many rows that write to one place would queue for it on a GPU. So the top rows go first, and
/// then only those that start a run of a group which they lacked.
Array first_rows(const Array& members, std::int64_t count) {
    constexpr std::int64_t top_rows = 1 << 14;
    constexpr std::int64_t unseen = -1;
    Array firsts = full(Scalar(unseen), {count});
    // Where positions repeat, the last value stays.
    const auto note = [&](const Array& rows) {
        assign(firsts, {elements_at(members, flip(rows, {0}))}, flip(rows, {0}));
    };
    note(positions(std::min(members.size(), top_rows)));
    if (members.size() > top_rows) {
        note(find_nonzero(elements_at(firsts, members) == unseen &&
                          members != roll(members, {1}, {0})));
    }
    return firsts;
}

/// Needs no sort, but takes only integers whose combinations are few enough for a bin each.
std::optional<Groups> groups_by_counting(std::span<const Array> keys) {
    const std::int64_t rows = keys.front().size();
    const auto most = static_cast<double>(std::min(rows, most_bins));
    std::int64_t bins = 1;
    Array bin = 0;
    for (const Array& key : keys) {
        if (promote(key.type(), DType::int64) != DType::int64) {
            return std::nullopt;
        }
        const auto least = reduce_all(Reduction::minimum, key).as<std::int64_t>();
        const auto greatest = reduce_all(Reduction::maximum, key).as<std::uint64_t>();
        const double span = static_cast<double>(greatest - static_cast<std::uint64_t>(least)) + 1;
        if (static_cast<double>(bins) * span > most) {
            return std::nullopt;
        }
        bins *= static_cast<std::int64_t>(span);
        bin = bin * static_cast<std::int64_t>(span) + (cast(key, DType::int64) - least);
    }
    evaluate(bin);
    const Array counts = count_values(bin, bins);
    const Array members = elements_at(cumulative_sum(counts > 0, 0), bin) - 1;
    const Array sizes = compress(counts, counts);
    evaluate(members);
    return Groups{members, first_rows(members, sizes.size()), sizes};
}

Groups groups_by_sorting(std::span<const Array> keys) {
    const Array order = order_by_keys(keys);
    const std::int64_t rows = order.size();
    Array is_first = positions(rows) == 0;
    for (const Array& key : keys) {
        const Array sorted = elements_at(key, order);
        evaluate(sorted);
        const Array previous = roll(sorted, {1}, {0});
        const Array are_nan = apply(op::is_nan, sorted) && apply(op::is_nan, previous);
        is_first = is_first || (sorted != previous && !are_nan);
        evaluate(is_first);
    }
    const Array starts = find_nonzero(is_first);
    const Array next = roll(starts, {-1}, {0});
    Array members = full(Scalar(DType::int64), {rows});
    assign(members, {order}, cumulative_sum(is_first, 0) - 1);
    return {members, elements_at(order, starts), where(next == 0, rows, next) - starts};
}

}  // namespace

Groups find_groups(std::span<const Array> keys) {
    if (keys.front().size() == 0) {
        return {positions(0), positions(0), positions(0)};
    }
    const std::optional<Groups> counted = groups_by_counting(keys);
    return counted ? *counted : groups_by_sorting(keys);
}

}  // namespace pinion
