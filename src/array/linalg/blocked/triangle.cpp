#include "array/linalg/blocked/triangle.hpp"

#include "array/device/handwritten.hpp"
#include "array/linalg/blocked/substitute.cl.hpp"
#include "array/linalg/product.hpp"
#include "array/shape/rearrange.hpp"
#include "array/shape/views.hpp"

namespace pinion::blocked {
namespace {

// substitute.cl's SIDES.
constexpr std::int64_t sides_for_group = 4;

/// The triangle of `count` rows on the diagonal, from `first`.
Triangle part_of(Triangle triangle, std::int64_t first, std::int64_t count) {
    triangle.matrix = narrow(narrow(triangle.matrix, 0, first, count), 1, first, count);
    if (triangle.reciprocals) {
        triangle.reciprocals = narrow(*triangle.reciprocals, 0, first, count);
    }
    return triangle;
}

void substitute(Device& device, Triangle triangle, Array x) {
    // Read backwards, an upper triangle is a lower one.
    if (triangle.is_upper) {
        triangle.matrix = flip(triangle.matrix, {0, 1});
        x = flip(x, {0});
        if (triangle.reciprocals) {
            triangle.reciprocals = flip(*triangle.reciprocals, {0});
        }
    }
    call(device, x.type(), substitute_cl, "substitute")
        .writes(x)
        .reads(triangle.matrix)
        .may_read(triangle.reciprocals)
        .counts({x.extent(0), x.extent(1), triangle.has_unit_diagonal ? 1 : 0,
                 triangle.is_conjugated ? 1 : 0})
        .run(group_range(divide_up(x.extent(1), sides_for_group), group_size(device)));
}

}  // namespace

Triangle Triangle::adjoint() const {
    return {transposed_matrices(matrix), !is_upper, has_unit_diagonal, !is_conjugated, reciprocals};
}

void Triangle::solve(Device& device, const Array& x) const {
    const std::int64_t n = matrix.extent(0);
    if (x.size() == 0) {
        return;
    }
    if (n <= group_size(device)) {
        substitute(device, *this, x);
        return;
    }
    const std::int64_t known = halfway(n, group_size(device));
    const std::int64_t first_known = is_upper ? n - known : 0;
    const std::int64_t first_unknown = is_upper ? 0 : known;
    const Array solved = narrow(x, 0, first_known, known);
    const Array rest = narrow(x, 0, first_unknown, n - known);
    part_of(*this, first_known, known).solve(device, solved);
    multiply_into(&device, rest,
                  narrow(narrow(matrix, 0, first_unknown, n - known), 1, first_known, known),
                  solved, {.alpha = -1, .beta = 1, .conjugate_left = is_conjugated});
    part_of(*this, first_unknown, n - known).solve(device, rest);
}

}  // namespace pinion::blocked
