#include "array/sparse/parts.hpp"

#include <algorithm>
#include <cstring>

#include "array/core/placement.hpp"
#include "array/device/handwritten.hpp"
#include "array/operations/elementwise.hpp"
#include "array/scan/cumulative.hpp"
#include "array/shape/create.hpp"
#include "array/shape/join.hpp"
#include "array/shape/views.hpp"
#include "array/sparse/assemble.hpp"
#include "array/sparse/lookup.cl.hpp"
#include "array/sparse/support.hpp"

namespace pinion {
namespace {

Array look_up_on_host(const SparseMatrix& matrix, const Array& rows, const Array& columns) {
    const auto* const starts = matrix.starts().host_data<std::uint32_t>();
    const auto* const stored = matrix.columns().host_data<std::uint32_t>();
    const std::byte* const values = matrix.values().host_bytes();
    const auto* const wanted_rows = rows.host_data<std::uint32_t>();
    const auto* const wanted_columns = columns.host_data<std::uint32_t>();
    const std::size_t size = size_of(matrix.type());

    Array result(matrix.type(), rows.shape());
    std::byte* const out = result.writable_host_bytes();
    std::memset(out, 0, result.bytes());
    for (std::size_t i = 0; i < static_cast<std::size_t>(rows.size()); ++i) {
        const std::uint32_t* const end = stored + starts[wanted_rows[i] + 1];
        const auto* const found =
            std::lower_bound(stored + starts[wanted_rows[i]], end, wanted_columns[i]);
        if (found != end && *found == wanted_columns[i]) {
            std::memcpy(out + i * size, values + (found - stored) * size, size);
        }
    }
    return result;
}

Array look_up_on_device(Device& device, const SparseMatrix& matrix, const Array& rows,
                        const Array& columns) {
    Array result(matrix.type(), rows.shape());
    device.launch(
        device.kernel(lookup_cl, "look_up_entries", Defines().add("T", bits_name(matrix.type()))),
        Range::covering(static_cast<std::size_t>(rows.size()), device.group_size(128)),
        {result.output(device), matrix.starts().buffer(device), matrix.columns().buffer(device),
         matrix.values().buffer(device), rows.input(device), columns.input(device), rows.size()});
    return result;
}

SparseMatrix new_transpose(const SparseMatrix& matrix) {
    const auto [rows, columns, values] = triplets_of(matrix);
    return assemble({matrix.extent(1), matrix.extent(0)}, {columns, rows, values});
}

}  // namespace

Array entries_at(const SparseMatrix& matrix, const Array& rows, const Array& columns) {
    if (matrix.entries() == 0) {
        return full(Scalar(matrix.type()), rows.shape());
    }
    const Array i = cast(rows, DType::uint32);
    const Array j = cast(columns, DType::uint32);
    Device* const device = choose_gpu(i.size(), matrix.type(), {&matrix.values(), &i, &j});
    return device != nullptr ? look_up_on_device(*device, matrix, dense_on_device(i, *device),
                                                 dense_on_device(j, *device))
                             : look_up_on_host(matrix, dense_on_host(i), dense_on_host(j));
}

Array diagonal(const SparseMatrix& matrix, std::int64_t k) {
    if (k != 0 && (k <= -matrix.extent(0) || k >= matrix.extent(1))) {
        throw Error({"VALUE", "INDEX"}, "diagonal {} lies outside a {} matrix", k,
                    describe(matrix.shape()));
    }
    const std::int64_t row = std::max<std::int64_t>(-k, 0);
    const std::int64_t column = std::max<std::int64_t>(k, 0);
    const Array along = positions(std::min(matrix.extent(0) - row, matrix.extent(1) - column));
    return entries_at(matrix, along + row, along + column);
}

PickedRows pick_rows(const SparseMatrix& matrix, const Array& picks) {
    const Array firsts = cast(elements_at(matrix.starts(), picks), DType::int64);
    const Array ends = cumulative_sum(elements_at(matrix.starts(), picks + 1) - firsts, 0);
    const Array starts = concatenate(full(Scalar(DType::int64), {1}), ends, 0);
    evaluate(std::array{firsts, starts});
    const auto count = layer(starts, 0, picks.size()).item().as<std::int64_t>();
    check_sparse_count("entries", count);
    const Array rows = runs_of(starts, count);
    return {starts, rows, positions(count) - elements_at(starts, rows) + elements_at(firsts, rows)};
}

SparseMatrix rows_of(const SparseMatrix& matrix, const Array& picks) {
    check_sparse_count("rows", picks.size());
    const PickedRows picked = pick_rows(matrix, picks);
    return {{picks.size(), matrix.extent(1)},
            picked.starts,
            elements_at(matrix.columns(), picked.sources),
            elements_at(matrix.values(), picked.sources)};
}

SparseMatrix columns_of(const SparseMatrix& matrix, const Array& picks) {
    return new_transpose(rows_of(transpose(matrix), picks));
}

const SparseMatrix& transpose(const SparseMatrix& matrix) {
    return matrix.kept_transpose().get([&] { return new_transpose(matrix); });
}

}  // namespace pinion
