#include "array/sparse/algebra.hpp"

#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/shape/join.hpp"
#include "array/shape/views.hpp"
#include "array/sparse/convert.hpp"
#include "array/sparse/parts.hpp"
#include "array/sparse/support.hpp"

namespace pinion {
namespace {

// A product lists its terms and assembles them, which takes some 60 bytes for each.
constexpr std::int64_t most_terms_at_once = std::int64_t{1} << 24;
constexpr std::int64_t most_terms = std::int64_t{1} << 36;

// Unlike `concatenate`, this gives the common type even if one is empty.
Array end_to_end(const Array& a, const Array& b) {
    const DType type = promote(a.type(), b.type());
    return concatenate(cast(a, type), cast(b, type), 0);
}

SparseMatrix assemble_both(const Shape& shape, const Triplets& a, const Triplets& b) {
    return assemble(shape, {end_to_end(a.rows, b.rows), end_to_end(a.columns, b.columns),
                            end_to_end(a.values, b.values)});
}

}  // namespace

void check_same_shape(const Shape& a, const Shape& b) {
    if (a != b) {
        throw Error({"VALUE", "SHAPE"}, "shapes {} and {} do not match", describe(a), describe(b));
    }
}

void check_factors(const Shape& a, const Shape& b) {
    if (a.back() != b[0]) {
        throw Error({"VALUE", "SHAPE"}, "can't multiply shapes {} and {}: {} columns but {} rows",
                    describe(a), describe(b), a.back(), b[0]);
    }
}

SparseMatrix sparse_sum(const SparseMatrix& a, const SparseMatrix& b) {
    check_same_shape(a.shape(), b.shape());
    return assemble_both(a.shape(), triplets_of(a), triplets_of(b));
}

SparseMatrix sparse_join(const SparseMatrix& a, const SparseMatrix& b, std::size_t axis) {
    if (a.extent(1 - axis) != b.extent(1 - axis)) {
        throw Error({"VALUE", "SHAPE"}, "can't join shapes {} and {} along axis {}",
                    describe(a.shape()), describe(b.shape()), axis);
    }
    Shape shape = a.shape();
    shape[axis] += b.extent(axis);
    check_sparse_shape(shape);
    if (axis == 1) {
        const auto [rows, columns, values] = triplets_of(b);
        return assemble_both(shape, triplets_of(a), {rows, columns + a.extent(1), values});
    }
    check_sparse_count("entries", a.entries() + b.entries());
    return {shape, end_to_end(narrow(a.starts(), 0, 0, a.extent(0)), b.starts() + a.entries()),
            end_to_end(a.columns(), b.columns()), end_to_end(a.values(), b.values())};
}

SparseMatrix kronecker_product(const SparseMatrix& a, const SparseMatrix& b) {
    const Shape shape{a.extent(0) * b.extent(0), a.extent(1) * b.extent(1)};
    check_sparse_shape(shape);
    check_sparse_count("entries", a.entries() * b.entries());
    const Triplets blocks = triplets_of(a);
    const Triplets within = triplets_of(b);
    return assemble(shape, {flat(insert_axis(blocks.rows, 1) * b.extent(0) + within.rows),
                            flat(insert_axis(blocks.columns, 1) * b.extent(1) + within.columns),
                            flat(insert_axis(blocks.values, 1) * within.values)});
}

SparseMatrix sparse_product(const SparseMatrix& a, const SparseMatrix& b) {
    check_factors(a.shape(), b.shape());
    const auto terms = reduce_all(Reduction::sum, elements_at(run_lengths(b.starts()), a.columns()))
                           .as<std::int64_t>();
    if (terms > most_terms) {
        throw Error({"LIMIT", "SIZE"},
                    "the product of these sparse matrices has {} terms, and the limit is {}: "
                    "write a * (b * x) if it is to multiply x",
                    terms, most_terms);
    }
    if (terms > most_terms_at_once && a.extent(0) > 1) {
        const auto part = [&](std::int64_t first, std::int64_t end) {
            return sparse_product(rows_of(a, positions(end - first) + first), b);
        };
        return sparse_join(part(0, a.extent(0) / 2), part(a.extent(0) / 2, a.extent(0)), 0);
    }
    // Each entry of `a` multiplies a row of `b`.
    const auto [rows, columns, values] = triplets_of(a);
    const PickedRows picked = pick_rows(b, columns);
    return assemble({a.extent(0), b.extent(1)},
                    {elements_at(rows, picked.rows), elements_at(b.columns(), picked.sources),
                     elements_at(values, picked.rows) * elements_at(b.values(), picked.sources)});
}

SparseMatrix elementwise_product(const SparseMatrix& a, const SparseMatrix& b) {
    check_same_shape(a.shape(), b.shape());
    const auto [rows, columns, values] = triplets_of(a);
    const Array factors = entries_at(b, rows, columns);
    return with_values(a, where(factors == 0, factors, values * factors));
}

SparseMatrix scaled(const SparseMatrix& matrix, const Operation& operation, const Array& factors) {
    if (factors.is_scalar()) {
        return with_values(matrix, apply(operation, matrix.values(), factors));
    }
    if (!can_stretch(factors.shape(), matrix.shape())) {
        check_same_shape(matrix.shape(), factors.shape());
    }
    // The matrix may have more elements than a view may, so only the strides are stretched.
    const Array table = factors.rank() == 1 ? insert_axis(factors, 0) : factors;
    const auto stride = [&](std::size_t axis) {
        return table.extent(axis) == 1 ? 0 : table.strides()[axis];
    };
    const auto [rows, columns, values] = triplets_of(matrix);
    return with_values(
        matrix, apply(operation, values, gather(table, rows * stride(0) + columns * stride(1))));
}

}  // namespace pinion
