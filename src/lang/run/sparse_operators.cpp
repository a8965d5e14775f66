#include "lang/run/sparse_operators.hpp"

#include "array/operations/elementwise.hpp"
#include "array/shape/views.hpp"
#include "array/sparse/algebra.hpp"
#include "array/sparse/convert.hpp"
#include "array/sparse/multiply.hpp"
#include "array/sparse/parts.hpp"

namespace pinion {
namespace {

// The positions that an index selects along an axis: a scalar for a single one.
Array selected_positions(const Index& index, std::int64_t extent) {
    if (const auto* position = std::get_if<std::int64_t>(&index)) {
        // A stretched array checks it, and costs nothing.
        select(stretch(Array(0), {extent}), std::span(&index, 1));
        return *position < 0 ? *position + extent : *position;
    }
    Array picks = select(positions(extent), std::span(&index, 1));
    if (picks.rank() > 1) {
        throw Error({"VALUE", "INDEX"}, "an index of a sparse matrix must be a vector");
    }
    return picks;
}

bool selects_all(const Index& index) {
    const auto* slice = std::get_if<Slice>(&index);
    return slice != nullptr && !slice->start && !slice->stop && slice->step == 1;
}

}  // namespace

Value apply_sparse(const Operation& operation, const SparseMatrix& a) {
    if (apply(operation, Scalar(0.0)).as<bool>()) {
        throw dense_needed(a);
    }
    return with_values(a, apply(operation, a.values()));
}

Value apply_sparse(const Operation& operation, const Value& a, const Value& b) {
    const SparseMatrix* const left = a.find_sparse();
    const SparseMatrix* const right = b.find_sparse();
    const SparseMatrix& matrix = left != nullptr ? *left : *right;
    const Value& other = left != nullptr ? b : a;
    const bool are_both = left != nullptr && right != nullptr;
    if (&operation == &op::add || &operation == &op::subtract) {
        if (are_both) {
            return sparse_sum(
                *left, &operation == &op::add ? *right : SparseMatrix(*right, -right->values()));
        }
        if (!other.array().is_scalar()) {
            check_same_shape(matrix.shape(), other.array().shape());
            return apply(operation, to_dense(a.matrix()), to_dense(b.matrix()));
        }
    } else if (&operation == &op::multiply) {
        return are_both ? elementwise_product(*left, *right)
                        : scaled(matrix, operation, other.array());
    } else if (&operation == &op::divide && right == nullptr) {
        return scaled(matrix, operation, other.array());
    } else if (right == nullptr && other.array().is_scalar() &&
               !apply(operation, Scalar(0.0), other.number()).as<bool>()) {
        return scaled(matrix, operation, other.array());
    }
    throw dense_needed(matrix);
}

Value multiply_sparse(const Value& a, const Value& b) {
    const SparseMatrix* const left = a.find_sparse();
    const SparseMatrix* const right = b.find_sparse();
    if (left != nullptr && right != nullptr) {
        return sparse_product(*left, *right);
    }
    const Array other = (left != nullptr ? b : a).array();
    // As for dense matrices, a vector of one element scales wherever it cannot be a factor.
    const bool is_factor = !other.is_scalar() && left != nullptr && left->extent(1) == 1;
    if (other.shape() == Shape{1} && !is_factor) {
        return scaled(left != nullptr ? *left : *right, op::multiply, other);
    }
    return left != nullptr ? matrix_product(*left, other) : matrix_product(other, *right);
}

Value select_sparse(const SparseMatrix& a, std::span<const Index> indices) {
    if (indices.size() > 2) {
        throw Error({"VALUE", "INDEX"}, "a sparse matrix has 2 axes, but there are {} indices",
                    indices.size());
    }
    const Index second = indices.size() == 2 ? indices[1] : Slice{};
    const auto rows = [&] { return selected_positions(indices[0], a.extent(0)); };
    const auto columns = [&] { return selected_positions(second, a.extent(1)); };
    if (std::holds_alternative<std::int64_t>(indices[0]) ||
        std::holds_alternative<std::int64_t>(second)) {
        const Array i = rows();
        const Array j = columns();
        const Shape& shape = i.is_scalar() ? j.shape() : i.shape();
        const Array line = entries_at(a, stretch(i, shape), stretch(j, shape));
        return i.is_scalar() && j.is_scalar() ? item_at(line, 0) : line;
    }
    const SparseMatrix part = selects_all(indices[0]) ? a : rows_of(a, rows());
    return selects_all(second) ? part : columns_of(part, columns());
}

}  // namespace pinion
