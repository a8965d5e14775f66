#include "array/indexing/repeats.hpp"

#include <vector>

#include "array/bins/sum_by_key.hpp"
#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/shape/views.hpp"
#include "array/sort/search.hpp"
#include "array/sort/sort.hpp"

namespace pinion {
namespace {

bool has_repeats(const Array& sorted) {
    const std::int64_t pairs = sorted.size() - 1;
    return pairs > 0 && any_of(narrow(sorted, 0, 0, pairs) == narrow(sorted, 0, 1, pairs));
}

// For each key, its element of `start` with its `values` applied in order. All three are vectors.
Array fold_by_key(const Operation& operation, const Array& start, const Array& values,
                  const Array& keys) {
    const Array firsts = dense_on_host(start);
    const Array seconds = dense_on_host(values);
    const Array dense_keys = dense_on_host(keys);
    const HostLoop loop = operation.host[index_of(start.type())];
    const std::size_t size = size_of(start.type());

    Array results(start.type(), start.shape());
    std::vector<bool> is_started(static_cast<std::size_t>(keys.size()));
    for (std::size_t i = 0; i < is_started.size(); ++i) {
        const auto key = static_cast<std::size_t>(dense_keys.host_data<std::int64_t>()[i]);
        std::byte* const result = results.writable_host_bytes() + key * size;
        const std::array<const void*, 2> operands{
            is_started[key] ? result : firsts.host_bytes() + i * size,
            seconds.host_bytes() + i * size};
        loop(result, operands.data(), 1);
        is_started[key] = true;
    }
    return results;
}

}  // namespace

Array apply_in_turn(const Operation& operation, const Array& part, const Array& value,
                    const Array& positions) {
    Array once = apply(operation, part, value);
    const Array sorted = sort(flat(positions), 0);
    if (!has_repeats(sorted)) {
        return once;
    }
    const DType type = once.type();
    const Array keys = search_sorted(sorted, flat(positions), Side::left);
    const Array start = flat(cast(part, type));
    const Array values = flat(stretch(cast(value, type), part.shape()));
    if (&operation != &op::add && &operation != &op::subtract) {
        return reshape(elements_at(fold_by_key(operation, start, values, keys), keys),
                       part.shape());
    }
    const Array totals = cast(sum_by_key(keys, values, keys.size()), type);
    return reshape(apply(operation, start, elements_at(totals, keys)), part.shape());
}

}  // namespace pinion
