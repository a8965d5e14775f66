#include "array/operations/elementwise.hpp"
#include "array/reduce/statistics.hpp"
#include "array/shape/views.hpp"
#include "array/sparse/algebra.hpp"
#include "array/sparse/convert.hpp"
#include "array/sparse/support.hpp"
#include "lang/functions/function.hpp"

namespace pinion {
namespace {

using Extent = std::optional<std::int64_t>;

SparseOptions sparse_options(Extent rows, Extent columns, std::optional<DType> type) {
    if (columns && !rows) {
        throw Error({"USAGE"}, "give rows as well as columns");
    }
    return {rows ? std::optional(Shape{*rows, columns.value_or(*rows)}) : std::nullopt, type};
}

SparseMatrix sparse(const AnyMatrix& i, const std::optional<Array>& j,
                    const std::optional<Array>& values, Extent rows, Extent columns,
                    std::optional<DType> type) {
    if (j && values && std::holds_alternative<Array>(i)) {
        return sparse_from_triplets({std::get<Array>(i), *j, *values},
                                    sparse_options(rows, columns, type));
    }
    if (j || values || rows || columns) {
        throw Error({"USAGE"},
                    "give a matrix alone, or the row i, column j and value of each entry");
    }
    return to_sparse(i, type);
}

SparseMatrix diags(const Value& diagonals, const Array& offsets, Extent rows, Extent columns,
                   std::optional<DType> type) {
    const Array given = as_vector(offsets, "offsets");
    std::vector<std::int64_t> distances;
    for (std::int64_t k = 0; k < given.size(); ++k) {
        distances.push_back(item_at(given, k).whole_number());
    }
    return sparse_from_diagonals(given.size() == 1 ? std::vector{diagonals.array()}
                                                   : from_value<std::vector<Array>>(diagonals),
                                 distances, sparse_options(rows, columns, type));
}

List triplets(const AnyMatrix& a) {
    const auto [rows, columns, values] = triplets_of(to_sparse(a));
    return {rows, columns, values};
}

Value nnz(const AnyMatrix& a) {
    const auto* matrix = std::get_if<SparseMatrix>(&a);
    return matrix != nullptr ? Value(matrix->entries())
                             : plain(count_nonzero(flat(std::get<Array>(a)), {0}));
}

Value kron(const AnyMatrix& a, const AnyMatrix& b) {
    const auto* const left = std::get_if<Array>(&a);
    const auto* const right = std::get_if<Array>(&b);
    if (left == nullptr || right == nullptr) {
        return kronecker_product(to_sparse(a), to_sparse(b));
    }
    const Shape blocks = matrix_shape(*left);
    const Shape within = matrix_shape(*right);
    const Array all =
        reshape(*left, {blocks[0], 1, blocks[1], 1}) * reshape(*right, {within[0], 1, within[1]});
    const bool is_vector = left->rank() == 1 && right->rank() == 1;
    return is_vector ? flat(all) : reshape(all, {blocks[0] * within[0], blocks[1] * within[1]});
}

bool issparse(const Value& a) {
    return a.find_sparse() != nullptr;
}

constexpr std::array sparse_rows{
    function<sparse>("sparse", "i, j=, values=, rows=, columns=, *, type=",
                     "The sparse matrix with the values at rows i and columns j, where repeats add "
                     "up; or given only a matrix, its sparse form."),
    function<diags>("diags", "diagonals, offsets=0, rows=, columns=, *, type=",
                    "The sparse matrix with each diagonal at its offset above the main one."),
    function<kron>(
        "kron", "a, b",
        "The matrix of blocks, each of which is b times an element of a; sparse if either is."),
    function<to_dense>("dense", "a", "A sparse matrix as an array."),
    function<triplets>("triplets", "a", "The rows, the columns and the values of the entries."),
    function<nnz>("nnz", "a", "The number of elements that are not zero."),
    function<issparse>("issparse", "a", "Whether the value is a sparse matrix."),
};

}  // namespace

extern const FunctionGroup sparse_functions{"Sparse matrices", sparse_rows};

}  // namespace pinion
