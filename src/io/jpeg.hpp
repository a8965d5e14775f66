#pragma once

#include "io/input_file.hpp"
#include "io/slabs.hpp"

namespace pinion {

bool is_jpeg(std::string_view head);

/// Gives grey or RGB as uint8, turned as its EXIF orientation says. CMYK becomes RGB. Further
/// pictures of the same size, as in a stereo pair or a film, are pages.
Array read_jpeg(InputFile& file, std::optional<std::int64_t> page);

/// The form of that, from the headers.
ArrayForm jpeg_form(InputFile& file, std::optional<std::int64_t> page);

/// Writes grey or RGB. `quality` is from 1 to 100.
void write_jpeg(AtomicFile& file, const Array& image, int quality);

}  // namespace pinion
