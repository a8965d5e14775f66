#pragma once

// NumPy's file of one array.

#include <memory>

#include "io/input_file.hpp"
#include "io/slabs.hpp"

namespace pinion {

bool is_npy(std::string_view head);

/// Takes versions 1 to 3, either byte order and either axis order. float16 becomes float32, and an
/// array without axes a scalar. The source reads from `file`, which must outlive it.
std::unique_ptr<SlabSource> open_npy(InputFile& file);

std::unique_ptr<SlabSink> create_npy(AtomicFile& file, const ArrayForm& form);

/// A scalar is written as an array without axes.
void write_npy(AtomicFile& file, const Array& array);

}  // namespace pinion
