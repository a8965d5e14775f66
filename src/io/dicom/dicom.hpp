#pragma once

#include "io/input_file.hpp"

namespace pinion {

bool is_dicom(std::string_view head);

/// Reads uncompressed little-endian grey or RGB. Several frames make a first axis, unless `page`
/// picks one. A rescale slope or intercept that changes the values makes them reals.
Array read_dicom(InputFile& file, std::optional<std::int64_t> page = {});

}  // namespace pinion
