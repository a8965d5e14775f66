#pragma once

#include "io/input_file.hpp"
#include "io/slabs.hpp"

namespace pinion {

bool is_png(std::string_view head);

/// Gives uint8, or uint16 for 16 bits. A palette becomes RGB and a transparent colour an alpha
/// channel; gamma, profiles and the background colour are ignored. The picture is turned as its
/// EXIF orientation says. Of an animation, only page 0 can be read.
Array read_png(InputFile& file, std::optional<std::int64_t> page);

/// The form of that, from the headers.
ArrayForm png_form(InputFile& file, std::optional<std::int64_t> page);

/// Writes 1 to 4 channels: uint16 as 16 bits, `bool` as 0 and 255, and any other integers, which
/// must lie from 0 to 255, as 8 bits.
void write_png(AtomicFile& file, const Array& image);

}  // namespace pinion
