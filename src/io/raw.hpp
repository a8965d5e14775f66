#pragma once

// Files of bare elements, in row-major order.

#include <bit>
#include <optional>

#include "array/core/array.hpp"

namespace pinion {

/// One extent may be -1, for as many as the rest of the file fills exactly.
Array read_raw(const std::string& path, DType type, Shape shape, std::int64_t offset,
               std::endian order);

/// With an offset, it changes only those bytes of any older file, where that lies.
void write_raw(const std::string& path, const Array& array, std::optional<std::int64_t> offset,
               std::endian order);

}  // namespace pinion
