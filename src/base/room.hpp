#pragma once

#include <cstddef>

namespace pinion {

/// Whether that many blocks of memory could be had now. This is to ask before calling a library
/// that would hang or end the process without them.
bool could_allocate(std::size_t blocks, std::size_t bytes_each);

}  // namespace pinion
