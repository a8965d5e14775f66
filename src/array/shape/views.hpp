#pragma once

// Rearrangements that share storage. Each keeps the channel mark while the last axis stays.

#include "array/core/array.hpp"

namespace pinion {

/// The same elements in row-major order; a copy only where strides cannot express the shape.
Array reshape(const Array& array, const Shape& shape);

Array flat(const Array& array);

/// Axis `i` of the result is axis `order[i]` of the array.
Array permute(const Array& array, const Axes& order);

Array swap_axes(const Array& array, std::size_t first, std::size_t second);

/// A vector and a transposed vector turn into each other, and a scalar stays.
Array transpose(const Array& array, std::int64_t first = 0, std::int64_t second = 1);

/// Repeats the array to fill `shape`, aligning last axes as NumPy does.
Array stretch(const Array& array, const Shape& shape);
bool can_stretch(const Shape& from, const Shape& to);

/// `count` positions of one axis, from `start` by `step`. The caller has checked the range.
Array narrow(const Array& array, std::size_t axis, std::int64_t start, std::int64_t count,
             std::int64_t step = 1);

/// One position of an axis, without that axis; of a vector, a scalar.
Array layer(const Array& array, std::size_t axis, std::int64_t position);

/// With a new axis of extent 1 at `axis`.
Array insert_axis(const Array& array, std::size_t axis);

/// Without its axes of extent 1; a scalar if all were.
Array squeeze(const Array& array);

/// A vector laid along one axis of `shape`, and repeated along the others.
Array along_axis(const Array& vector, std::size_t axis, const Shape& shape);

/// A vector, or a single row or column, as a vector. `what` names anything else in the error.
Array as_vector(const Array& array, std::string_view what);

}  // namespace pinion
