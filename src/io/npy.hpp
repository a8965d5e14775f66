#pragma once

// NumPy's file of one array.

#include "io/input_file.hpp"

namespace pinion {

bool is_npy(std::string_view head);

/// Takes versions 1 to 3, either byte order and either axis order. float16 becomes float32, and an
/// array without axes a scalar.
Array read_npy(InputFile& file);

void write_npy(AtomicFile& file, const Array& array);

}  // namespace pinion
