#include "array/sparse/multiply.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <vector>

#include "array/core/placement.hpp"
#include "array/device/handwritten.hpp"
#include "array/operations/complex.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/scan/accumulation.hpp"
#include "array/shape/create.hpp"
#include "array/shape/views.hpp"
#include "array/sparse/algebra.hpp"
#include "array/sparse/bands.hpp"
#include "array/sparse/parts.hpp"
#include "array/sparse/sparse_product.cl.hpp"
#include "array/sparse/support.hpp"

namespace pinion {
namespace {

// An odd length keeps the pieces of one row in different banks of local memory.
constexpr std::uint32_t longest_piece = 63;

// The pieces of one launch, as sparse_product.cl describes them.
struct Pass {
    Array starts;
    std::optional<Array> targets;

    std::int64_t pieces() const { return starts.size() - 1; }
};

// The first pass multiplies. A row that it cuts up leaves its pieces' sums in spare rows after the
// result's, and those are a row for the next pass.
struct Passes {
    std::vector<Pass> all;
    std::int64_t rows_with_spares;
};

// Rows that follow each other, and the row of the result that each adds up to.
struct Sums {
    std::vector<std::uint32_t> starts;
    std::vector<std::uint32_t> targets;
};

// Gives the pieces of the sums, which become those that are left to do.
Pass cut_into_pieces(Sums& sums, std::uint32_t& next_spare) {
    Sums pieces{{sums.starts.front()}, {}};
    Sums left{{next_spare}, {}};
    for (std::size_t row = 0; row < sums.targets.size(); ++row) {
        const std::uint32_t end = sums.starts[row + 1];
        if (end - sums.starts[row] <= longest_piece) {
            pieces.starts.push_back(end);
            pieces.targets.push_back(sums.targets[row]);
            continue;
        }
        while (pieces.starts.back() < end) {
            pieces.starts.push_back(std::min(pieces.starts.back() + longest_piece, end));
            pieces.targets.push_back(next_spare++);
        }
        left.starts.push_back(next_spare);
        left.targets.push_back(sums.targets[row]);
    }
    sums = std::move(left);
    return {vector_of(pieces.starts), vector_of(pieces.targets)};
}

Passes plan_passes(const SparseMatrix& a) {
    if (!any_of(run_lengths(a.starts()) > longest_piece)) {
        return {{{a.starts(), std::nullopt}}, a.extent(0)};
    }
    const auto* const starts = a.starts().host_data<std::uint32_t>();
    auto next_spare = static_cast<std::uint32_t>(a.extent(0));
    Sums sums{{starts, starts + next_spare + 1}, std::vector<std::uint32_t>(next_spare)};
    std::iota(sums.targets.begin(), sums.targets.end(), 0U);
    std::vector<Pass> all;
    while (!sums.targets.empty()) {
        all.push_back(cut_into_pieces(sums, next_spare));
    }
    return {all, next_spare};
}

Array multiply_on_device(Device& device, const SparseMatrix& a, const Array& values,
                         const Array& x) {
    const Passes& passes = a.kept_passes().get([&] { return plan_passes(a); });
    const std::int64_t width = x.extent(1);
    const std::size_t group = device.group_size(size_of(x.type()) <= 8 ? 512 : 256);
    Defines defines;
    defines.add("T", opencl_name(x.type()))
        .add("IS_COMPLEX", is_complex(x.type()) ? 1 : 0)
        .add("IS_VECTOR", width == 1 ? 1 : 0)
        .add("GROUP", static_cast<long long>(group))
        .add("RUN", 4)
        .add("USES_PTX", runs_ptx(device) ? 1 : 0);
    const auto kernel = [&](std::string_view name) -> const Kernel& {
        return device.kernel(sparse_product_cl, name, defines);
    };

    const Array out(x.type(), {passes.rows_with_spares, width});
    for (const Pass& pass : passes.all) {
        const KernelArg starts = pass.starts.input(device);
        const KernelArg targets = pass.targets ? pass.targets->input(device) : cl_mem{};
        const std::int64_t items = pass.pieces() * width;
        const Range range = Range::covering(static_cast<std::size_t>(items), group);
        if (&pass != passes.all.data()) {
            device.launch(kernel("add_pieces"), range,
                          {out.writable_buffer(device), starts, targets, width, items});
        } else if (width == 1 && !device.is_cpu()) {
            device.launch(kernel("multiply_pieces_together"),
                          Range::groups(range.global[0] / group, group),
                          {out.output(device), starts, targets, a.columns().input(device),
                           values.input(device), x.input(device), static_cast<cl_uint>(items)});
        } else {
            device.launch(kernel("multiply_pieces"), range,
                          {out.output(device), starts, targets, a.columns().input(device),
                           values.input(device), x.input(device), width, items});
        }
    }
    return narrow(out, 0, 0, a.extent(0));
}

template <class T>
T term(T a, T b) {
    if constexpr (ComplexElement<T>) {
        return op::complexes::multiply(a, b);
    } else {
        return a * b;
    }
}

template <class T>
Array multiply_on_host(const SparseMatrix& a, const Array& values, const Array& x) {
    const auto* const starts = a.starts().host_data<std::uint32_t>();
    const auto* const columns = a.columns().host_data<std::uint32_t>();
    const T* const entries = values.host_data<T>();
    const T* const factors = x.host_data<T>();
    const std::int64_t width = x.extent(1);
    Array result(x.type(), {a.extent(0), width});
    T* out = result.writable_host_data<T>();
    for (std::int64_t row = 0; row < result.extent(0); ++row) {
        for (std::int64_t column = 0; column < width; ++column) {
            HostTotal<T> sum{};
            for (std::uint32_t entry = starts[row]; entry < starts[row + 1]; ++entry) {
                sum += term<HostTotal<T>>(entries[entry], factors[columns[entry] * width + column]);
            }
            *out++ = static_cast<T>(sum);
        }
    }
    return result;
}

// Looking for bands costs a few products, so it waits for the second. Both ways give the same bits,
// and on a CPU bands are the slower.
const std::vector<Band>* bands_to_use(const Device& device, const SparseMatrix& a, const Array& x) {
    if (device.is_cpu() || x.extent(1) != 1 || !a.note_product()) {
        return nullptr;
    }
    const std::vector<Band>& bands = a.kept_bands().get([&] { return find_bands(a); });
    return bands.empty() ? nullptr : &bands;
}

// `x` is a matrix.
Array multiply_columns(const SparseMatrix& a, const Array& x) {
    const DType type = promote(a.type(), x.type());
    if (a.entries() == 0 || x.size() == 0) {
        return full(Scalar(type), {a.extent(0), x.extent(1)});
    }
    const Array factors = cast(x, type);
    // A product of a usual matrix goes where the work on its vectors does.
    constexpr std::int64_t usual_row = 8;
    const std::int64_t rows = std::max(a.extent(0), a.entries() / usual_row);
    Device* const device = choose_device(checked_size({rows, x.extent(1)}), type,
                                         {&a.values(), &factors}, HostCost{2 * usual_row});
    if (device == nullptr) {
        return dispatch_inexact(type, [&]<class T>() {
            return multiply_on_host<T>(a, cast(a.values(), type), dense_on_host(factors));
        });
    }
    if (const std::vector<Band>* bands = bands_to_use(*device, a, x)) {
        return multiply_bands(*bands, flat(factors));
    }
    const Array values = cast(a.values(), type);
    const Array columns = dense_on_device(factors, *device);
    return with_fitting_groups([&] { return multiply_on_device(*device, a, values, columns); });
}

}  // namespace

Array matrix_product(const SparseMatrix& a, const Array& x) {
    check_factors(a.shape(), x.shape());
    Shape shape = x.shape();
    shape[0] = 1;
    const std::int64_t width = shape.product();
    shape[0] = a.extent(0);
    return reshape(multiply_columns(a, reshape(x, {x.extent(0), width})), shape);
}

Array matrix_product(const Array& x, const SparseMatrix& a) {
    // A vector is a column.
    const Array left = x.rank() == 1 ? insert_axis(x, 1) : x;
    check_factors(left.shape(), a.shape());
    const std::size_t last = left.rank() - 1;
    const Array product = matrix_product(transpose(a), swap_axes(left, 0, last));
    return swap_axes(product, 0, last).with_mark(x.is_row() ? Mark::row : Mark::none);
}

Array sum_along(const SparseMatrix& a, const Axes& axes) {
    const Axes resolved = resolve_axes(axes, 2);
    if (resolved.size() == 2) {
        return reduce(Reduction::sum, a.values(), {0});
    }
    if (resolved.empty()) {
        throw dense_needed(a);
    }
    const SparseMatrix& lines = resolved[0] == 0 ? transpose(a) : a;
    return matrix_product(lines, full(Scalar(1).cast(a.type()), {lines.extent(1)}));
}

}  // namespace pinion
