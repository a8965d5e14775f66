#pragma once

// The bitmaps of Windows and OS/2.

#include "io/input_file.hpp"
#include "io/slabs.hpp"

namespace pinion {

bool is_bmp(std::string_view head);

/// Gives uint8: grey if the palette is, RGBA if there is an alpha mask, and otherwise RGB.
Array read_bmp(InputFile& file, std::optional<std::int64_t> page);

/// The form of that, from the header.
ArrayForm bmp_form(InputFile& file, std::optional<std::int64_t> page);

/// Writes grey, RGB or RGBA, uncompressed.
void write_bmp(AtomicFile& file, const Array& image);

}  // namespace pinion
