#include "array/sparse/convert.hpp"

#include <algorithm>

#include "array/core/placement.hpp"
#include "array/indexing/scatter.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/scan/compact.hpp"
#include "array/shape/broadcast.hpp"
#include "array/shape/create.hpp"
#include "array/shape/join.hpp"
#include "array/shape/views.hpp"
#include "array/sparse/support.hpp"
#include "base/bounds.hpp"

namespace pinion {
namespace {

Array as_entries(const Array& values, std::optional<DType> type) {
    if (type && is_exact(*type)) {
        throw Error({"VALUE", "TYPE"}, "a sparse matrix is real or complex, and can't be {}",
                    name_of(*type));
    }
    return cast(values, type.value_or(sparse_type(values.type())));
}

// A table that was read from a file has its indices as reals.
Array as_indices(std::string_view axis, const Array& given) {
    if (is_complex(given.type()) ||
        (!is_exact(given.type()) && any_of(given != apply(op::floor, given)))) {
        throw Error({"VALUE", "INTEGER"}, "the {} indices must be whole numbers", axis);
    }
    Array indices = cast(given, DType::int64);
    evaluate(indices);
    return indices;
}

// Gives the extent, which by default is the least that holds the indices.
std::int64_t checked_extent(std::string_view axis, const Array& indices,
                            std::optional<std::int64_t> extent) {
    if (indices.size() == 0) {
        return extent.value_or(0);
    }
    // As unsigned numbers, negative indices are the greatest of all.
    const auto worst =
        reduce_all(Reduction::maximum, cast(indices, DType::uint64)).as<std::int64_t>();
    const std::int64_t limit = extent.value_or(most_in_sparse_matrix);
    if (worst < 0 || worst >= limit) {
        throw Error({"VALUE", "INDEX"}, "bad {} index \"{}\": must be 0 or more and less than {}",
                    axis, worst, limit);
    }
    return extent.value_or(worst + 1);
}

// The order of a square matrix with those diagonals.
std::int64_t order_for(const std::vector<Array>& diagonals,
                       const std::vector<std::int64_t>& offsets) {
    for (std::size_t k = 0; k < diagonals.size(); ++k) {
        if (diagonals[k].size() != 1) {
            return diagonals[k].size() + std::abs(offsets[k]);
        }
    }
    throw Error({"VALUE", "SHAPE"}, "each diagonal is one number, so give the number of rows");
}

// The diagonal's values, and zeros after them up to the length of the main one.
Array padded_diagonal(const Array& given, std::int64_t offset, const Shape& shape) {
    const std::int64_t length = std::min(shape[0] + std::min<std::int64_t>(offset, 0),
                                         shape[1] - std::max<std::int64_t>(offset, 0));
    if (length < 0) {
        throw Error({"VALUE", "INDEX"}, "diagonal {} lies outside a {} matrix", offset,
                    describe(shape));
    }
    const Array values = as_vector(given, "a diagonal");
    if (values.size() != 1 && values.size() != length) {
        throw Error({"VALUE", "SHAPE"}, "diagonal {} of a {} matrix has {} elements, not {}",
                    offset, describe(shape), length, values.size());
    }
    const Array zeros = full(Scalar(values.type()), {std::min(shape[0], shape[1]) - length});
    return length == 0 ? zeros : concatenate(stretch(values, {length}), zeros, 0);
}

// A plain number adopts the type of the vectors beside it.
DType type_of_diagonals(const std::vector<Array>& diagonals) {
    Array widest = diagonals.front();
    for (const Array& diagonal : diagonals) {
        const bool is_number = widest.is_number() && diagonal.is_number();
        widest = Array(Scalar(common_type(widest, diagonal)));
        widest = is_number ? widest : widest.with_mark(Mark::none);
    }
    return sparse_type(widest.type());
}

}  // namespace

SparseMatrix sparse_from_triplets(const Triplets& triplets, const SparseOptions& options) {
    const Shape all =
        broadcast_shape(std::array{&triplets.rows, &triplets.columns, &triplets.values});
    check_sparse_count("triplets", checked_size(all));
    if (options.shape) {
        check_sparse_shape(*options.shape);
    }
    const auto given = [&](std::size_t axis) {
        return options.shape ? std::optional((*options.shape)[axis]) : std::nullopt;
    };
    const Array values = as_entries(triplets.values, options.type);
    const Array rows = as_indices("row", triplets.rows);
    const Array columns = as_indices("column", triplets.columns);
    const Shape shape{checked_extent("row", rows, given(0)),
                      checked_extent("column", columns, given(1))};
    const auto spread_out = [&](const Array& part) { return flat(stretch(part, all)); };
    return assemble(shape, {spread_out(rows), spread_out(columns), spread_out(values)});
}

SparseMatrix sparse_from_diagonals(const std::vector<Array>& diagonals,
                                   const std::vector<std::int64_t>& offsets,
                                   const SparseOptions& options) {
    if (diagonals.size() != offsets.size() || offsets.empty()) {
        throw Error({"VALUE", "SHAPE"}, "there are {} diagonals and {} offsets: give one for each",
                    diagonals.size(), offsets.size());
    }
    for (const std::int64_t offset : offsets) {
        check_between("offset", offset, -most_in_sparse_matrix, most_in_sparse_matrix);
    }
    const Shape shape =
        options.shape ? *options.shape : Dims::filled(2, order_for(diagonals, offsets));
    check_sparse_shape(shape);
    const std::int64_t longest = std::min(shape[0], shape[1]);
    const auto count = static_cast<std::int64_t>(offsets.size());
    check_sparse_count("elements of diagonals", count * longest);

    const DType type = options.type.value_or(type_of_diagonals(diagonals));
    std::vector<Array> padded;
    for (std::size_t k = 0; k < offsets.size(); ++k) {
        padded.push_back(padded_diagonal(as_entries(diagonals[k], type), offsets[k], shape));
    }
    const Array table = flat(stack(padded));
    evaluate(table);
    const Array kept = find_nonzero(table != 0);
    const std::int64_t stride = std::max<std::int64_t>(longest, 1);
    const Array offset =
        elements_at(from_memory(offsets.data(), DType::int64, {count}), kept / stride);
    const Array along = kept % stride;
    return assemble(
        shape, {along - minimum(offset, 0), along + maximum(offset, 0), elements_at(table, kept)});
}

SparseMatrix to_sparse(const AnyMatrix& matrix, std::optional<DType> type) {
    if (const auto* sparse = std::get_if<SparseMatrix>(&matrix)) {
        const bool stays = !type || *type == sparse->type();
        return stays ? *sparse : with_values(*sparse, as_entries(sparse->values(), type));
    }
    const auto& array = std::get<Array>(matrix);
    const Shape shape = matrix_shape(array);
    check_sparse_shape(shape);
    const Array elements = flat(array);
    const Array kept = find_nonzero(elements != 0);
    const std::int64_t stride = std::max<std::int64_t>(shape[1], 1);
    return assemble(shape,
                    {kept / stride, kept % stride, as_entries(elements_at(elements, kept), type)});
}

Array to_dense(const AnyMatrix& matrix) {
    const auto* sparse = std::get_if<SparseMatrix>(&matrix);
    if (sparse == nullptr) {
        return std::get<Array>(matrix);
    }
    Array elements = full(Scalar(sparse->type()), {checked_size(sparse->shape())});
    make_writable(elements);
    if (sparse->entries() > 0) {
        const auto [rows, columns, values] = triplets_of(*sparse);
        scatter(elements, rows * sparse->extent(1) + columns, values, false);
    }
    return reshape(elements, sparse->shape());
}

SparseMatrix with_values(const SparseMatrix& matrix, const Array& values) {
    const Array entries = as_entries(values, std::nullopt);
    const Array has_zero = reduce(Reduction::any, entries == 0, {0});
    evaluate(std::array{entries, has_zero});
    if (!has_zero.item().as<bool>()) {
        return {matrix, entries};
    }
    const Triplets places = triplets_of(matrix);
    return assemble(matrix.shape(), {places.rows, places.columns, entries});
}

}  // namespace pinion
