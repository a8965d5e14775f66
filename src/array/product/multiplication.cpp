#include "array/product/multiplication.hpp"

#include <algorithm>

#include "array/core/loops.hpp"
#include "array/shape/views.hpp"

namespace pinion {
namespace {

template <class Change>
Multiplication with_each_array(Multiplication work, const Change& change) {
    for (Array* array : {&work.out, &work.left, &work.right}) {
        *array = change(*array);
    }
    return work;
}

Multiplication with_merged_batch(const Multiplication& work, std::size_t least_rank) {
    const std::array layouts{&work.out.layout(), &work.left.layout(), &work.right.layout()};
    const Loops loops = merge_axes(work.out.shape(), all_axes(work.batch_rank()), layouts);
    return with_each_array(work, [&](const Array& array) {
        Layout layout{loops.extents, {}, array.offset()};
        for (std::size_t loop = 0; loop < loops.size(); ++loop) {
            layout.strides.push_back(loops.stride(array.layout(), loop));
        }
        while (layout.rank() < least_rank) {
            layout.shape.insert(0, 1);
            layout.strides.insert(0, 0);
        }
        for (std::size_t axis = work.batch_rank(); axis < array.rank(); ++axis) {
            layout.shape.push_back(array.extent(axis));
            layout.strides.push_back(array.strides()[axis]);
        }
        return array.view(layout);
    });
}

void split_batch(const Multiplication& work, std::size_t rank,
                 const std::function<void(const Multiplication&)>& action) {
    if (work.batch_rank() == rank) {
        action(work);
        return;
    }
    const Shape& shape = work.out.shape();
    const auto shortest =
        static_cast<std::size_t>(std::min_element(shape.begin(), shape.end() - 2) - shape.begin());
    for (std::int64_t position = 0; position < shape[shortest]; ++position) {
        const auto one_layer = [&](const Array& array) { return layer(array, shortest, position); };
        split_batch(with_each_array(work, one_layer), rank, action);
    }
}

}  // namespace

Array transposed_matrices(const Array& matrices) {
    return swap_axes(matrices, matrices.rank() - 2, matrices.rank() - 1);
}

Multiplication Multiplication::transposed() const {
    Multiplication result = with_each_array(*this, transposed_matrices);
    std::swap(result.left, result.right);
    std::swap(result.conjugate_left, result.conjugate_right);
    result.triangle = -triangle;
    return result;
}

void for_each_part(const Multiplication& whole, std::size_t rank,
                   const std::function<void(const Multiplication&)>& action) {
    if (whole.batch_rank() == 0 && rank == 0) {
        action(whole);
    } else {
        split_batch(with_merged_batch(whole, rank), rank, action);
    }
}

}  // namespace pinion
