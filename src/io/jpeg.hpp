#pragma once

#include "io/input_file.hpp"

namespace pinion {

bool is_jpeg(std::string_view head);

/// Gives grey or RGB as uint8, turned as its EXIF orientation says. CMYK becomes RGB.
Array read_jpeg(InputFile& file);

/// Writes grey or RGB. `quality` is from 1 to 100.
void write_jpeg(AtomicFile& file, const Array& image, int quality);

}  // namespace pinion
