#include "array/sparse/assemble.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "array/bins/sum_by_key.hpp"
#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/scan/accumulation.hpp"
#include "array/scan/compact.hpp"
#include "array/scan/cumulative.hpp"
#include "array/shape/create.hpp"
#include "array/sort/search.hpp"
#include "array/sort/sort.hpp"
#include "array/sparse/support.hpp"

namespace pinion {
namespace {

// A triplet's column above its position among the triplets, so that sorting is stable.
using Tag = std::uint64_t;
constexpr int position_bits = 32;

// Gives the triplets' tags row after row, and sets `ends` to where each row's end.
std::vector<Tag> sort_into_rows(const Triplets& triplets, std::span<std::uint32_t> ends) {
    const Array row_vector = dense_on_host(cast(triplets.rows, DType::int64));
    const Array column_vector = dense_on_host(cast(triplets.columns, DType::int64));
    const auto count = static_cast<std::size_t>(row_vector.size());
    const std::span rows(row_vector.host_data<std::uint64_t>(), count);
    const auto* const columns = column_vector.host_data<std::uint64_t>();

    std::ranges::fill(ends, 0);
    for (const std::uint64_t row : rows) {
        ++ends[row];
    }
    std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0U);
    std::vector<Tag> tags(count);
    for (std::size_t i = 0; i < count; ++i) {
        tags[ends[rows[i]]++] = columns[i] << position_bits | i;
    }
    std::uint32_t start = 0;
    for (const std::uint32_t end : ends) {
        std::sort(tags.begin() + std::exchange(start, end), tags.begin() + end);
    }
    return tags;
}

template <class T>
SparseMatrix assemble_on_host(const Shape& shape, const Triplets& triplets) {
    const Array starts(DType::uint32, {shape[0] + 1});
    *starts.writable_host_data<std::uint32_t>() = 0;
    const std::span ends(starts.writable_host_data<std::uint32_t>() + 1,
                         static_cast<std::size_t>(shape[0]));
    const std::vector<Tag> tags = sort_into_rows(triplets, ends);
    const Array given = dense_on_host(triplets.values);
    const T* const terms = given.host_data<T>();

    std::vector<std::uint32_t> columns;
    std::vector<T> values;
    columns.reserve(tags.size());
    values.reserve(tags.size());
    std::size_t next = 0;
    for (std::uint32_t& end : ends) {
        while (next < end) {
            const Tag column = tags[next] >> position_bits;
            HostTotal<T> sum = terms[static_cast<std::uint32_t>(tags[next++])];
            while (next < end && tags[next] >> position_bits == column) {
                sum += terms[static_cast<std::uint32_t>(tags[next++])];
            }
            if (static_cast<T>(sum) != T{}) {
                columns.push_back(static_cast<std::uint32_t>(column));
                values.push_back(static_cast<T>(sum));
            }
        }
        end = static_cast<std::uint32_t>(columns.size());
    }
    const Shape entries{static_cast<std::int64_t>(columns.size())};
    return {shape, starts, from_memory(columns.data(), DType::uint32, entries),
            from_memory(values.data(), given.type(), entries)};
}

// Values with their positions in the dense matrix.
struct PlacedValues {
    Array places;
    Array values;

    PlacedValues at(const Array& picks) const {
        const std::array picked{elements_at(places, picks), elements_at(values, picks)};
        evaluate(picked);
        return {picked[0], picked[1]};
    }
};

PlacedValues with_repeats_added(const PlacedValues& sorted) {
    const Array position = positions(sorted.places.size());
    const Array previous = elements_at(sorted.places, maximum(position - 1, 0));
    const Array is_first = position == 0 || sorted.places != previous;
    const Array places = compress(sorted.places, is_first);
    if (places.size() == position.size()) {
        return sorted;
    }
    return {places, sum_by_key(cumulative_sum(is_first, 0) - 1, sorted.values, places.size())};
}

SparseMatrix assemble_by_sorting(const Shape& shape, const Triplets& triplets) {
    PlacedValues all{
        cast(triplets.rows, DType::int64) * shape[1] + cast(triplets.columns, DType::int64),
        triplets.values};
    all = with_repeats_added(all.at(argsort(all.places, 0)));
    if (const Array kept = find_nonzero(all.values != 0); kept.size() < all.values.size()) {
        all = all.at(kept);
    }
    return {shape, search_sorted(all.places, positions(shape[0] + 1) * shape[1], Side::left),
            all.places % shape[1], all.values};
}

}  // namespace

SparseMatrix assemble(const Shape& shape, const Triplets& triplets) {
    const auto& [rows, columns, values] = triplets;
    check_sparse_count("triplets", values.size());
    if (choose_gpu(values.size(), values.type(), {&rows, &columns, &values}) != nullptr) {
        return assemble_by_sorting(shape, triplets);
    }
    return dispatch_inexact(values.type(),
                            [&]<class T>() { return assemble_on_host<T>(shape, triplets); });
}

Triplets triplets_of(const SparseMatrix& matrix) {
    return {runs_of(matrix.starts(), matrix.entries()), cast(matrix.columns(), DType::int64),
            matrix.values()};
}

}  // namespace pinion
