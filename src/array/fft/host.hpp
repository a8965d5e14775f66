#pragma once

// Fourier transforms on the host, in double precision and O(n log n) steps for every length.

#include "array/fft/fft.hpp"

namespace pinion {

/// Transforms a dense complex array along its last axis.
Array host_transform(const Array& rows, Direction direction);

/// The `length` powers of the root of unity that a transform of that length uses.
Array roots_of_unity(std::int64_t length, DType type, Direction direction);

}  // namespace pinion
