#include "array/sparse_solve/checks.hpp"

#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "base/error.hpp"

namespace pinion {

void check_finite(std::string_view what, const Array& array) {
    if (!is_exact(array.type()) && any_of(!apply(op::is_finite, array))) {
        throw Error({"VALUE", "RANGE"}, "can't solve: {} has NaN or Inf", what);
    }
}

void check_right_side(const Shape& matrix, const Array& b) {
    if (b.rank() > 2 || b.extent(0) != matrix[0]) {
        throw Error({"VALUE", "SHAPE"},
                    "can't solve with shapes {} and {}: b must be a vector or a matrix of {} rows",
                    describe(matrix), describe(b.shape()), matrix[0]);
    }
}

}  // namespace pinion
