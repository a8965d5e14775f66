#include "array/sparse/support.hpp"

#include <algorithm>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/shape/views.hpp"
#include "array/sort/search.hpp"
#include "base/bounds.hpp"

namespace pinion {

Device* choose_gpu(std::int64_t elements, DType type,
                   std::initializer_list<const Array*> operands) {
    Device* const device = choose_device(elements, type, operands, HostCost{20});
    return device != nullptr && !device->is_cpu() ? device : nullptr;
}

void check_sparse_count(std::string_view what, std::int64_t count) {
    if (count > most_in_sparse_matrix) {
        throw Error({"LIMIT", "SIZE"}, "{} {} are too many for a sparse matrix: the limit is {}",
                    count, what, most_in_sparse_matrix);
    }
}

void check_sparse_shape(const Shape& shape) {
    check_sparse_count("rows", check_at_least("rows", shape[0], 0));
    check_sparse_count("columns", check_at_least("columns", shape[1], 0));
}

Shape matrix_shape(const Array& array) {
    if (array.rank() > 2) {
        throw Error({"VALUE", "SHAPE"}, "expected a matrix but got shape {}",
                    describe(array.shape()));
    }
    return {array.extent(0), array.rank() == 2 ? array.extent(1) : 1};
}

Array runs_of(const Array& starts, std::int64_t count) {
    if (choose_gpu(count, DType::int64, {&starts}) != nullptr) {
        return search_sorted(starts, cast(positions(count), starts.type()), Side::right) - 1;
    }
    const Array table = dense_on_host(cast(starts, DType::uint32));
    const auto* const bounds = table.host_data<std::uint32_t>();
    Array runs(DType::int64, {count});
    auto* const out = runs.writable_host_data<std::int64_t>();
    for (std::int64_t run = 0; run + 1 < table.size(); ++run) {
        std::fill(out + bounds[run], out + bounds[run + 1], run);
    }
    return runs;
}

Array run_lengths(const Array& starts) {
    const std::int64_t runs = starts.size() - 1;
    return narrow(starts, 0, 1, runs) - narrow(starts, 0, 0, runs);
}

Array conjugate(const Array& array) {
    return is_complex(array.type()) ? apply(op::conj, array) : array;
}

}  // namespace pinion
