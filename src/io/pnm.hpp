#pragma once

// Netpbm's PBM, PGM and PPM.

#include "io/input_file.hpp"
#include "io/slabs.hpp"

namespace pinion {

enum class PnmKind : std::uint8_t {
    /// Black and white.
    bitmap,
    grey,
    colour,
    /// Grey or colour, as the image is.
    any,
};

bool is_pnm(std::string_view head);

/// Gives the samples unscaled, as uint16 if they may pass 255. A bitmap gives 0 for black and 255
/// for white. Several pictures are pages.
Array read_pnm(InputFile& file, std::optional<std::int64_t> page);

/// The form of that, from the headers.
ArrayForm pnm_form(InputFile& file, std::optional<std::int64_t> page);

/// Writes the binary form. A bitmap's samples must be 0 and 255, or `bool`.
void write_pnm(AtomicFile& file, const Array& image, PnmKind kind);

}  // namespace pinion
