#pragma once

#include "array/reduce/statistics.hpp"

namespace pinion {

/// The Euclidean length. This waits for the device.
inline double vector_length(const Array& vector) {
    return norm(vector, {0}, 2).item().as<double>();
}

}  // namespace pinion
