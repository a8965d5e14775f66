#include "array/linalg/operands.hpp"

#include <cmath>
#include <limits>

#include "array/core/placement.hpp"
#include "array/indexing/write.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/reduce/statistics.hpp"
#include "array/shape/create.hpp"
#include "array/shape/views.hpp"

namespace pinion {
namespace {

// Kernels count the elements of one matrix in 32 bits.
constexpr std::int64_t most_matrix_elements = std::numeric_limits<std::int32_t>::max();

// Smaller members than this are worked on by the host, which then fetches them all at once.
constexpr std::int64_t least_fetched_alone = 1 << 14;

/// Puts one member's result into `whole`, which is widened if it is real and the result is not.
void store_member(Array& whole, std::int64_t member, const Array& result) {
    whole = cast(whole, promote(whole.type(), result.type()));
    const Array value = cast(result, whole.type());
    store(layer(whole, 0, member), value);
}

}  // namespace

void check_matrix_size(std::int64_t rows, std::int64_t columns) {
    if (columns > 0 && rows > most_matrix_elements / columns) {
        throw Error({"LIMIT", "SIZE"}, "a {}x{} matrix is too large: at most {} elements", rows,
                    columns, most_matrix_elements);
    }
}

Array as_matrices(const Array& array) {
    if (array.shape() == Shape{0}) {
        throw Error({"VALUE", "EMPTY"}, "expected a matrix but got an empty array");
    }
    Array matrices = array.rank() == 1 ? insert_axis(array, 1) : array;
    check_matrix_size(matrix_rows(matrices), matrix_columns(matrices));
    return matrices.with_mark(Mark::none);
}

Array as_square_matrices(const Array& array) {
    Array matrices = as_matrices(array);
    if (matrix_rows(matrices) != matrix_columns(matrices)) {
        throw Error({"VALUE", "SHAPE"}, "expected a square matrix{} but got shape {}",
                    array.rank() > 2 ? " in the last two axes" : "", describe(array.shape()));
    }
    return matrices;
}

Shape batch_shape_of(const Array& matrices) {
    Shape batch = matrices.shape();
    batch.erase(batch.size() - 1);
    batch.erase(batch.size() - 1);
    return batch;
}

Shape shape_in_batch(Shape batch, const Shape& member) {
    for (const std::int64_t extent : member) {
        batch.push_back(extent);
    }
    return batch;
}

Array listed_members(const Array& matrices, const Shape& batch) {
    const Shape member{matrix_rows(matrices), matrix_columns(matrices)};
    return reshape(stretch(matrices, shape_in_batch(batch, member)),
                   shape_in_batch({batch.product()}, member));
}

Array diagonals_of(const Array& matrices) {
    Layout layout = layer(matrices, matrices.rank() - 1, 0).layout();
    layout.shape.back() = shorter_side(matrices);
    layout.strides.back() += column_stride(matrices);
    return matrices.view(layout);
}

Array beyond_diagonal(const Array& matrices) {
    const std::size_t rank = matrices.rank();
    return grid(matrices.shape(), rank - 1) - grid(matrices.shape(), rank - 2);
}

Array adjoint_matrices(const Array& matrices) {
    return transposed_matrices(is_complex(matrices.type()) ? apply(op::conj, matrices) : matrices);
}

Array upper_triangle(const Array& matrices) {
    return where(beyond_diagonal(matrices) >= 0, matrices, 0);
}

Array in_precision_of(DType operand, const Array& result) {
    const DType complex = complex_type(operand);
    return cast(result, is_complex(result.type()) ? complex : part_type(complex));
}

double rounding_of(DType type) {
    return part_type(type) == DType::float32 ? std::numeric_limits<float>::epsilon() / 2
                                             : std::numeric_limits<double>::epsilon();
}

Parts member_by_member(const Parts& operands, const std::function<Parts(const Parts&)>& compute) {
    const Shape batch = batch_shape_of(operands[0]);
    if (batch.empty()) {
        return compute(operands);
    }
    const std::int64_t count = batch.product();
    Parts lists;
    for (const Array& operand : operands) {
        lists.push_back(listed_members(operand, batch));
        if (operand.size() / count < least_fetched_alone) {
            lists.back().host_bytes();
        }
    }
    Parts wholes;
    Parts members = lists;
    for (std::int64_t member = 0; member < count; ++member) {
        for (std::size_t i = 0; i < lists.size(); ++i) {
            members[i] = layer(lists[i], 0, member);
        }
        try {
            const Parts results = compute(members);
            for (std::size_t i = 0; i < results.size(); ++i) {
                if (member == 0) {
                    wholes.emplace_back(results[i].type(),
                                        shape_in_batch({count}, results[i].shape()));
                }
                store_member(wholes[i], member, results[i]);
            }
        } catch (const Error& error) {
            throw in_member(error, batch, member);
        }
    }
    for (Array& whole : wholes) {
        whole = reshape(whole, shape_in_batch(batch, layer(whole, 0, 0).shape()));
    }
    return wholes;
}

Error in_member(const Error& error, const Shape& batch, std::int64_t member) {
    if (batch.empty()) {
        return error;
    }
    std::string index;
    for (const std::int64_t axis : all_axes(batch.size())) {
        const std::int64_t position = member / Layout::row_major(batch).strides[axis] % batch[axis];
        index += fmt::format("{}{}", axis > 0 ? ", " : "", position);
    }
    return error.within(fmt::format("member {} of the batch", index));
}

std::int64_t first_true(const Array& mask) {
    return argmax(mask, all_axes(mask.rank())).item().as<std::int64_t>();
}

bool is_exactly_hermitian(const Array& matrices) {
    // Inf less Inf is NaN, and so not 0.
    const Array a = cast(matrices, inexact_type(matrices.type()));
    return !any_of(a - adjoint_matrices(a) != 0);
}

void require_finite(const Array& matrices) {
    if (!is_exact(matrices.type()) && any_of(!apply(op::is_finite, matrices))) {
        const std::int64_t position = first_true(!apply(op::is_finite, matrices));
        throw in_member(Error({"VALUE", "RANGE"}, "can't decompose a matrix that holds NaN or Inf"),
                        batch_shape_of(matrices),
                        position / matrix_rows(matrices) / matrix_columns(matrices));
    }
}

void require_hermitian(const Array& matrices) {
    if (is_exactly_hermitian(matrices)) {
        return;
    }
    require_finite(matrices);
    // Each row has its own units. A row of nothing but rounding errors takes them from the rest.
    const double rounding = rounding_of(matrices.type());
    const Array a = cast(matrices, working_type(matrices.type()));
    const Array sizes = reduce(Reduction::maximum, apply(op::abs, a), {-1});
    const Array largest = insert_axis(reduce(Reduction::maximum, sizes, {-1}), sizes.rank() - 1);
    const Array slack = apply(op::sqrt, std::sqrt(rounding) * sizes + 16 * rounding * largest);
    evaluate(slack);
    const Array allowed = insert_axis(slack, slack.rank()) * insert_axis(slack, slack.rank() - 1);
    const Array differs = apply(op::abs, a - adjoint_matrices(a)) > allowed;
    if (!any_of(differs)) {
        return;
    }
    const std::int64_t n = matrix_rows(a);
    const std::int64_t position = first_true(differs);
    const bool has_parts = is_complex(a.type());
    throw in_member(Error({"ARITH", "ASYMMETRIC"},
                          "the matrix is not {0}: element {1}, {2} is not {3} element {2}, {1}",
                          has_parts ? "Hermitian" : "symmetric", position / n % n, position % n,
                          has_parts ? "the conjugate of" : "equal to"),
                    batch_shape_of(a), position / n / n);
}

}  // namespace pinion
