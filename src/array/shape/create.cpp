#include "array/shape/create.hpp"

#include <algorithm>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/shape/views.hpp"
#include "runtime/current_device.hpp"

namespace pinion {

Array full(const Scalar& value, const Shape& shape) {
    Array result = copy(stretch(Array(value), shape));
    // Fails now if the array could never be stored, even though a kernel might not need to.
    if (result.is_deferred() && result.bytes() > current_device().info().max_allocation) {
        evaluate(result);
    }
    return result;
}

Array eye(std::int64_t rows, std::int64_t columns, DType type) {
    const Shape shape{rows, columns};
    return cast(grid(shape, 0) == grid(shape, 1), type);
}

Array grid(const Shape& shape, std::size_t axis) {
    checked_size(shape);
    return along_axis(positions(shape[axis]), axis, shape);
}

Array from_memory(const void* bytes, DType type, const Shape& shape) {
    Array result(type, shape);
    const auto* const from = static_cast<const unsigned char*>(bytes);
    auto* const to = result.writable_host_data<unsigned char>();
    if (type == DType::boolean) {
        std::transform(from, from + result.bytes(), to, [](unsigned char c) { return c != 0; });
    } else {
        std::copy_n(from, result.bytes(), to);
    }
    return result;
}

Array vector_of(const Dims& values) {
    return from_memory(values.begin(), DType::int64, {static_cast<std::int64_t>(values.size())});
}

}  // namespace pinion
