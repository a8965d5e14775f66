#pragma once

// NumPy's file of one array.

#include <memory>

#include "io/cutout.hpp"
#include "io/input_file.hpp"

namespace pinion {

bool is_npy(std::string_view head);

/// Takes versions 1 to 3, either byte order and either axis order. float16 becomes float32, and an
/// array without axes a scalar. The source reads from `file`, which must outlive it.
std::unique_ptr<SlabSource> open_npy(InputFile& file);

std::unique_ptr<SlabSink> create_npy(AtomicFile& file, const ArrayForm& form);

/// As `open_npy`, but it takes a string or a vector of them too.
Item read_npy(InputFile& file, const Cutout& cutout, DecodedTotal& total);

/// Reads only the header. The entry has no name.
Entry describe_npy(InputFile& file);

/// Gives `write` the file's bytes in pieces. A scalar or a string is an array without axes.
void write_npy(const std::function<void(std::string_view)>& write, const Item& item);

}  // namespace pinion
