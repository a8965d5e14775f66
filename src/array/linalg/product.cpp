#include "array/linalg/product.hpp"

#include <algorithm>

#include "array/core/placement.hpp"
#include "array/indexing/write.hpp"
#include "array/linalg/operands.hpp"
#include "array/operations/elementwise.hpp"
#include "array/product/multiplication.hpp"
#include "array/reduce/reduce.hpp"
#include "array/shape/broadcast.hpp"
#include "array/shape/create.hpp"
#include "array/shape/views.hpp"

namespace pinion {
namespace {

// The host limit counts elements of elementwise work. A product keeps its operands in the cache,
// so this many of its steps weigh as one.
constexpr double steps_per_element = 64;

// Up to this many terms, a sum is written out as elementwise work, which fuses with what follows.
// That takes a kernel for each number of terms, which only a large result repays.
constexpr std::int64_t most_written_terms = 4;
constexpr std::int64_t least_written_size = 1024;

// Smaller or thinner products than these would leave most of each tile idle.
constexpr double least_tiled_steps = 1 << 18;
constexpr std::int64_t least_tiled_side = 3;
constexpr std::int64_t least_tiled_area = 36;

/// The operand with the batch axes of `out`.
Array stretched_over(const Array& out, const Array& matrices) {
    Shape shape = out.shape();
    shape[shape.size() - 2] = matrices.extent(matrices.rank() - 2);
    shape.back() = matrices.shape().back();
    return stretch(matrices, shape);
}

double step_count(const Multiplication& work) {
    return static_cast<double>(work.out.size()) * static_cast<double>(work.terms());
}

/// A reduction that reads each operand in place: the speed of memory when either is a vector.
Array folded_product(const Multiplication& work) {
    const std::size_t row_axis = work.batch_rank();
    const Array terms = insert_axis(work.left, row_axis + 2) * insert_axis(work.right, row_axis);
    return reduce(Reduction::sum, terms, {static_cast<std::int64_t>(row_axis) + 1});
}

Array written_out_product(const Multiplication& work) {
    const std::size_t row_axis = work.batch_rank();
    const auto term = [&](std::int64_t k) {
        return stretch(narrow(work.left, row_axis + 1, k, 1), work.out.shape()) *
               stretch(narrow(work.right, row_axis, k, 1), work.out.shape());
    };
    Array sum = term(0);
    for (std::int64_t k = 1; k < work.terms(); ++k) {
        sum = sum + term(k);
    }
    return sum;
}

bool suits_tiles(const Multiplication& work) {
    return std::min(work.rows(), work.columns()) >= least_tiled_side &&
           work.rows() * work.columns() >= least_tiled_area &&
           step_count(work) >= least_tiled_steps;
}

bool is_host_cpu(const Device& device) {
    return device.is_cpu() && device.info().shares_host_memory;
}

void run_multiplication(Device* device, const Multiplication& work) {
    if ((device == nullptr || is_host_cpu(*device)) && suits_blas(work)) {
        multiply_by_blas(device, work);
    } else if (device != nullptr) {
        multiply_in_tiles(*device, work);
    } else {
        multiply_on_host(work);
    }
}

/// The products of matrices of one type, which are not empty. `shape` is the result's.
Array multiply_matrices(const Array& a, const Array& b, const Shape& shape) {
    const std::int64_t size = checked_size(shape);
    Array out(a.type(), shape);
    const Multiplication work{out, stretched_over(out, a), stretched_over(out, b)};
    const auto weight =
        static_cast<std::int64_t>(std::min(step_count(work) / steps_per_element, 0x1p62));
    const std::int64_t elements = std::max({a.size(), b.size(), size, weight});
    Device* device = choose_device(elements, a.type(), {&a, &b}, HostCost{30});
    if (device != nullptr && work.terms() <= most_written_terms && size >= least_written_size) {
        return written_out_product(work);
    }
    if (device != nullptr && !suits_tiles(work)) {
        return folded_product(work);
    }
    const bool stays = device != nullptr && is_host_cpu(*device) && a.storage().is_on_host() &&
                       b.storage().is_on_host() && suits_blas(work);
    run_multiplication(stays ? nullptr : device, work);
    return out;
}

Array as_matrix(const Array& array, DType type, std::int64_t rows) {
    const Array converted = cast(array, type);
    return array.rank() == 2 ? converted : reshape(converted, {rows, array.size() / rows});
}

Shape product_shape(const Shape& a, const Shape& b) {
    if (a.size() == 1 && b.size() == 2 && b[0] == 1) {
        return {a[0], b[1]};
    }
    if (a.size() == 1) {
        throw Error({"VALUE", "SHAPE"},
                    "can't multiply shapes {} and {}: a vector is a column, so use v' * w for an "
                    "inner product or .* for an elementwise one",
                    describe(a), describe(b));
    }
    if (a.back() != b[0]) {
        const bool may_be_vectors = a.size() == 3 && b == Shape{a[0], a[2]};
        throw Error(
            {"VALUE", "SHAPE"}, "can't multiply shapes {} and {}: {} columns but {} rows{}",
            describe(a), describe(b), a.back(), b[0],
            may_be_vectors ? "; for a batch of vectors, write einsum(\"bij,bj->bi\", a, b)" : "");
    }
    Shape shape = a;
    shape.erase(a.size() - 1);
    for (std::size_t axis = 1; axis < b.size(); ++axis) {
        shape.push_back(b[axis]);
    }
    return shape;
}

// A matrix mixes the channels of an image into new ones, and turns a row into another.
Mark product_mark(const Array& a, const Array& b) {
    if (a.is_row() && b.rank() == 1) {
        return Mark::scalar;
    }
    return b.rank() == 2 && !a.is_scalar() ? a.mark() : Mark::none;
}

}  // namespace

Array matrix_product(const Array& a, const Array& b) {
    const Shape shape = product_shape(a.shape(), b.shape());
    const DType type = total_type(promote(a.type(), b.type()));
    const Mark mark = product_mark(a, b);
    if (a.size() == 0 || b.size() == 0) {
        return full(Scalar(type), shape).with_mark(mark);
    }
    const std::int64_t terms = b.extent(0);
    const Array left = as_matrix(a, type, a.size() / terms);
    const Array right = as_matrix(b, type, terms);
    return reshape(multiply_matrices(left, right, {left.extent(0), right.extent(1)}), shape)
        .with_mark(mark);
}

Array batched_product(const Array& a, const Array& b) {
    const std::int64_t terms = b.extent(b.rank() - 2);
    if (a.shape().back() != terms) {
        throw Error({"VALUE", "SHAPE"}, "can't multiply shapes {} and {}: {} columns but {} rows",
                    describe(a.shape()), describe(b.shape()), a.shape().back(), terms);
    }
    Shape shape = broadcast_shape(batch_shape_of(a), batch_shape_of(b));
    shape.push_back(a.extent(a.rank() - 2));
    shape.push_back(b.shape().back());
    const DType type = total_type(promote(a.type(), b.type()));
    if (a.size() == 0 || b.size() == 0) {
        return full(Scalar(type), shape);
    }
    return multiply_matrices(cast(a, type).with_mark(Mark::none),
                             cast(b, type).with_mark(Mark::none), shape);
}

bool multiplies_batches(const Shape& a, const Shape& b) {
    if (a.size() < 2 || b.size() < 3) {
        return false;
    }
    bool fits_batches = a.back() == b[b.size() - 2];
    for (std::size_t back = 3; back <= std::min(a.size(), b.size()); ++back) {
        const std::int64_t left = a[a.size() - back];
        const std::int64_t right = b[b.size() - back];
        fits_batches = fits_batches && (left == right || left == 1 || right == 1);
    }
    const bool fits_first_axis = a.back() == b[0];
    if (fits_batches && fits_first_axis && a.size() == 2) {
        throw Error(
            {"VALUE", "SHAPE"},
            "can't tell how to multiply shapes {} and {}: write einsum(\"ij,...jk->...ik\", "
            "a, b) for a batch, or einsum(\"ij,j...->i...\", a, b) for the first axis",
            describe(a), describe(b));
    }
    return fits_batches || !fits_first_axis;
}

void multiply_into(Device* device, const Array& c, const Array& a, const Array& b,
                   const ProductOptions& options) {
    if (c.size() == 0) {
        return;
    }
    if (a.shape().back() == 0) {
        const Array kept = options.beta == 0 ? full(Scalar(c.type()), c.shape())
                                             : c * cast(options.beta, c.type());
        evaluate(kept);
        store(c, kept);
        return;
    }
    const bool has_parts = is_complex(c.type());
    run_multiplication(device, {c, stretched_over(c, a), stretched_over(c, b), options.alpha,
                                options.beta, has_parts && options.conjugate_left,
                                has_parts && options.conjugate_right, options.lower_only ? 1 : 0});
}

}  // namespace pinion
