#include "lang/functions/dialect.hpp"

#include "array/shape/broadcast.hpp"
#include "array/shape/views.hpp"
#include "base/error.hpp"

namespace pinion {
namespace {

// VecTcl's shape for a result: that of the higher rank, else of the right operand. Stretching one
// operand is an extension.
Shape paired_shape(const Shape& a, const Shape& b) {
    if (without_ones(a) == without_ones(b)) {
        return a.size() > b.size() ? a : b;
    }
    const Shape shape = broadcast_shape(a, b);
    if (shape != a && shape != b) {
        throw Error({"VALUE", "SHAPE"},
                    "shapes {} and {} do not match: both would have to stretch, as they may in "
                    "pinion::vexpr",
                    describe(a), describe(b));
    }
    return shape;
}

}  // namespace

void pair_up(std::span<Array> operands, const Dialect& dialect) {
    if (!dialect.ignores_ones) {
        return;
    }
    Shape shape{1};
    for (const Array& operand : operands) {
        shape = paired_shape(shape, operand.shape());
    }
    for (Array& operand : operands) {
        operand = operand.shape() == Shape{1} ? squeeze(operand) : broadcast_to(operand, shape);
    }
}

Array selection(const Array& part, const Dialect& dialect) {
    if (!dialect.ignores_ones) {
        return part;
    }
    return part.size() == 0 ? reshape(part, {0}) : squeeze(part);
}

Array oriented(const Array& array, const Dialect& dialect) {
    const bool is_one_row = array.rank() == 2 && array.extent(0) == 1;
    return dialect.ignores_ones && is_one_row ? array.with_mark(Mark::row) : array;
}

void check_default_axis(std::string_view function, const Array& array) {
    if (array.is_row()) {
        throw Error({"VALUE", "AXIS"},
                    "{} would work down the single row of a transposed vector: give axis=1, or "
                    "leave the transpose out",
                    function);
    }
}

}  // namespace pinion
