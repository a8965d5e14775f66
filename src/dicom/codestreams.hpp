#pragma once

// The compressed frames that DCMTK does not decode, or does not check.

#include "io/dicom/document.hpp"

namespace pinion {

using Codestream = std::span<const std::uint8_t>;

/// Whether a fragment is the first of a frame of any kind of JPEG.
bool starts_frame(Codestream fragment);

/// Refuses JPEG or JPEG-LS that has another layout: DCMTK would leave samples unset.
void check_jpeg(Codestream bytes, const DicomFrameLayout& layout);

/// Refuses RLE whose segments do not each fill a plane: DCMTK trusts their offsets, and makes up
/// the rest of a short one.
void check_rle(Codestream bytes, const DicomFrameLayout& layout);

void check_jpeg2000(Codestream bytes, const DicomFrameLayout& layout);

void decode_jpeg2000(Codestream bytes, const DicomFrameLayout& layout,
                     std::span<std::byte> samples);

}  // namespace pinion
