#include "array/host/fold.hpp"

#include <algorithm>
#include <vector>

#include "array/core/placement.hpp"
#include "array/shape/views.hpp"

namespace pinion {
namespace {

// Folds rows of `width` elements into one row.
class RowFolder {
public:
    RowFolder(HostLoop loop, std::size_t width, std::size_t element_size, std::size_t rows)
        : loop_(loop),
          width_(width),
          row_bytes_(width * element_size),
          block_rows_(std::max<std::size_t>(block_bytes / row_bytes_, 2)),
          scratch_(std::min(rows, block_rows_) / 2 * row_bytes_) {}

    void fold(const std::byte* rows, std::size_t count, std::byte* result) {
        if (count <= block_rows_) {
            fold_block(rows, count, result);
            return;
        }
        const std::size_t half = count / 2;
        fold(rows, half, result);
        std::vector<std::byte> rest(row_bytes_);
        fold(rows + half * row_bytes_, count - half, rest.data());
        combine(result, result, rest.data(), 1);
    }

private:
    static constexpr std::size_t block_bytes = std::size_t{1} << 15;

    // Halving a block takes one long, dense loop for each level of the tree.
    void fold_block(const std::byte* rows, std::size_t count, std::byte* result) {
        for (; count > 1; count /= 2) {
            const std::size_t half = count / 2;
            combine(scratch_.data(), rows, rows + half * row_bytes_, half);
            if (count % 2 != 0) {
                combine(scratch_.data(), scratch_.data(), rows + (count - 1) * row_bytes_, 1);
            }
            rows = scratch_.data();
        }
        std::memcpy(result, rows, row_bytes_);
    }

    void combine(std::byte* result, const std::byte* a, const std::byte* b,
                 std::size_t rows) const {
        const std::array<const void*, 2> operands{a, b};
        loop_(result, operands.data(), rows * width_);
    }

    HostLoop loop_;
    std::size_t width_;
    std::size_t row_bytes_;
    std::size_t block_rows_;
    std::vector<std::byte> scratch_;
};

}  // namespace

Array fold_on_host(const Operation& operation, const Array& array, const Axes& axes) {
    // Gather the folded axes at the place of the first, to get outer x folded x inner.
    Axes order = all_axes(static_cast<std::size_t>(axes[0]));
    std::int64_t rows = 1;
    std::int64_t width = 1;
    for (const std::int64_t axis : axes) {
        order.push_back(axis);
        rows *= array.extent(static_cast<std::size_t>(axis));
    }
    for (const std::int64_t axis : all_axes(array.rank())) {
        if (!order.contains(axis)) {
            order.push_back(axis);
            width *= array.extent(static_cast<std::size_t>(axis));
        }
    }
    const Array source = dense_on_host(permute(array, order));
    Array result(array.type(), {array.size() / rows});

    const std::size_t element_size = size_of(array.type());
    const std::size_t row_bytes = static_cast<std::size_t>(width) * element_size;
    const auto row_count = static_cast<std::size_t>(rows);
    RowFolder folder(operation.host[index_of(array.type())], static_cast<std::size_t>(width),
                     element_size, row_count);
    const std::byte* from = source.host_bytes();
    std::byte* to = result.writable_host_bytes();
    for (std::size_t done = 0; done < result.bytes(); done += row_bytes) {
        folder.fold(from + done * row_count, row_count, to + done);
    }
    return result;
}

}  // namespace pinion
