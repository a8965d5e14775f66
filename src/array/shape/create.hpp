#pragma once

#include <vector>

#include "array/core/array.hpp"

namespace pinion {

/// Every element is `value`, in its type.
Array full(const Scalar& value, const Shape& shape);

Array eye(std::int64_t rows, std::int64_t columns, DType type);

/// The int64 array of `shape` whose elements are their own index along `axis`.
Array grid(const Shape& shape, std::size_t axis);

/// Copies row-major elements from memory. Any non-zero byte is a true `bool`.
Array from_memory(const void* bytes, DType type, const Shape& shape);

/// An int64 vector.
Array vector_of(const Dims& values);

/// A vector of the values' own type.
template <class T>
Array vector_of(const std::vector<T>& values) {
    return from_memory(values.data(), dtype_of<T>(), {std::ssize(values)});
}

}  // namespace pinion
