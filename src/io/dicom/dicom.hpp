#pragma once

#include <vector>

#include "io/input_file.hpp"

namespace pinion {

bool is_dicom(std::string_view head);

/// Reads uncompressed little-endian grey or RGB. Several frames make a first axis, unless `page`
/// picks one. A rescale slope or intercept that changes the values makes them reals.
Array read_dicom(InputFile& file, std::optional<std::int64_t> page = {});

/// If all the files are DICOM, puts them in the order of their slices; it is then an error if they
/// belong to different series. Any other files keep their order.
void order_dicom_slices(std::vector<std::string>& paths);

}  // namespace pinion
