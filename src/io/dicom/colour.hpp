#pragma once

// DICOM's lookup tables and its ways to store colour. All arrays are dense on the host.

#include "array/core/array.hpp"
#include "io/dicom/document.hpp"

namespace pinion {

/// The uint16 entries that samples pick from the Modality LUT that `item` holds.
Array through_modality_table(const Array& samples, const DicomItem& item);

/// 8-bit RGB, from the palette among a file's attributes.
Array through_palette(const Array& samples, const DicomItem& attributes);

/// Gives each pixel its own three bytes, where each two had two lumas and shared their chroma.
void spread_chroma(const std::uint8_t* pairs, const Array& pixels);

void ybr_to_rgb(const Array& pixels);

}  // namespace pinion
