#include "array/linalg/blocked/elimination.hpp"

#include "array/core/placement.hpp"
#include "array/device/handwritten.hpp"
#include "array/linalg/blocked/cholesky_panel.cl.hpp"
#include "array/linalg/blocked/lu_panel.cl.hpp"
#include "array/linalg/blocked/triangle.hpp"
#include "array/linalg/product.hpp"
#include "array/operations/elementwise.hpp"
#include "array/shape/views.hpp"

namespace pinion::blocked {
namespace {

// lu_panel.cl's SPAN.
constexpr std::int64_t columns_moved_by_group = 16;

// Rows that start at such multiples are read in whole lines of the cache.
constexpr std::int64_t row_alignment = 4;

/// Both start on the diagonal, and go down to the last row.
void factor_definite_columns(Device& device, const Array& factor, const Array& a) {
    const std::int64_t count = a.extent(1);
    const std::int64_t width = panel_width(device);
    if (count <= width) {
        const std::int64_t items = 4 * width;
        const std::int64_t below = std::max<std::int64_t>(a.extent(0) - width, 1);
        call(device, a.type(), cholesky_panel_cl, "factor_panel")
            .writes(factor)
            .reads(a)
            .counts({a.extent(0), count})
            .run(group_range(divide_up(below, items - width), items));
        return;
    }
    const std::int64_t half = halfway(count, width);
    factor_definite_columns(device, columns_before(factor, half), columns_before(a, half));
    const Array done = rows_from(columns_before(factor, half), half);
    multiply_into(&device, corner_from(a, half), done,
                  transposed_matrices(rows_before(done, count - half)),
                  {.alpha = -1, .beta = 1, .conjugate_right = true, .lower_only = true});
    factor_definite_columns(device, corner_from(factor, half), corner_from(a, half));
}

}  // namespace

Lu::Lu(Device& device, DType type, std::int64_t rows, std::int64_t columns)
    : device_(&device),
      numbered_(
          columns_before(Array(type, {rows, round_up(columns + 1, row_alignment)}), columns + 1)),
      matrix_(columns_before(numbered_, columns)),
      places_(DType::int32, {rows}),
      sources_(DType::int32, {panel_width(device)}),
      relay_(device, 2 * divide_up(rows, group_size(device)) * (2 + 2 * panel_width(device))) {
    rescale_into(device, columns_from(numbered_, columns), insert_axis(positions(rows), 1));
}

Array Lu::factor() {
    const std::int64_t count = shorter_side(matrix_);
    factor_columns(0, count);
    const Array top = rows_before(matrix_, count);
    Triangle{.matrix = columns_before(top, count), .has_unit_diagonal = true}.solve(
        *device_, columns_from(top, count));
    return cast(apply(op::real, layer(numbered_, 1, matrix_.extent(1))), DType::int32);
}

void Lu::factor_columns(std::int64_t first, std::int64_t count) {
    if (count <= panel_width(*device_)) {
        factor_panel(first, count);
        return;
    }
    const std::int64_t half = halfway(count, panel_width(*device_));
    factor_columns(first, half);
    const Array block = columns_before(corner_from(matrix_, first), count);
    const Array left = columns_before(block, half);
    const Array upper = rows_before(columns_from(block, half), half);
    Triangle{.matrix = rows_before(left, half), .has_unit_diagonal = true}.solve(*device_, upper);
    multiply_into(device_, corner_from(block, half), rows_from(left, half), upper,
                  {.alpha = -1, .beta = 1});
    factor_columns(first + half, count - half);
}

void Lu::factor_panel(std::int64_t first, std::int64_t count) {
    const Array panel = columns_before(corner_from(matrix_, first), count);
    const std::int64_t group = group_size(*device_);
    relay_.run(call(*device_, panel.type(), lu_panel_cl, "eliminate_panel")
                   .writes(panel)
                   .counts({panel.extent(0), count})
                   .writes(places_)
                   .writes(sources_),
               divide_up(panel.extent(0), group), count + 1);
    // The kernel also reaches the rows below these.
    const Array moved = narrow(numbered_, 0, first, count);
    call(*device_, panel.type(), lu_panel_cl, "move_rows")
        .writes(moved)
        .counts({moved.extent(1), count})
        .reads(places_)
        .reads(sources_)
        .run(group_range(divide_up(moved.extent(1), columns_moved_by_group), group));
}

Array factor_definite(Device& device, const Array& a) {
    Array factor = transposed_matrices(zeros(device, a.type(), a.shape()));
    factor_definite_columns(device, factor, a);
    return factor;
}

Parts packed_lu(Device& device, const Array& a) {
    Lu lu(device, working_type(a.type()), a.extent(0), a.extent(1));
    rescale_into(device, lu.matrix(), a);
    const Array order = lu.factor();
    return {lu.matrix(), order};
}

Array cholesky(Device& device, const Array& a) {
    return factor_definite(device, transposed_matrices(rescaled(device, transposed_matrices(a))));
}

}  // namespace pinion::blocked
