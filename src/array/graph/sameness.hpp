#pragma once

#include "array/core/array.hpp"

namespace pinion {

/// Whether two arrays are sure to have equal elements, because they are one view or are deferred
/// as the same short formula. This computes nothing.
bool are_known_equal(const Array& a, const Array& b);

}  // namespace pinion
