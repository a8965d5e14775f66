#include "array/sparse/matrix.hpp"

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"

namespace pinion {
namespace {

Array stored_vector(const Array& vector, DType type) {
    const Array converted = cast(vector, type);
    const Array whole = is_whole(converted) ? converted : copy(converted);
    evaluate(whole);
    return whole.with_mark(Mark::none);
}

}  // namespace

SparseMatrix::SparseMatrix(const Shape& shape, const Array& starts, const Array& columns,
                           const Array& values)
    : body_(make_ref<Body>(make_ref<Pattern>(shape, stored_vector(starts, DType::uint32),
                                             stored_vector(columns, DType::uint32)),
                           stored_vector(values, values.type()))) {}

SparseMatrix::SparseMatrix(const SparseMatrix& like, const Array& values)
    : body_(make_ref<Body>(like.body_->pattern, stored_vector(values, values.type()))) {}

std::string describe(const SparseMatrix& matrix) {
    return fmt::format("a sparse matrix, {} {}", name_of(matrix.type()), describe(matrix.shape()));
}

Error dense_needed(const SparseMatrix& matrix) {
    return Error({"VALUE", "SPARSE"}, "expected a dense array but got {}: dense(a) converts it",
                 describe(matrix));
}

}  // namespace pinion
