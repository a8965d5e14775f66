#pragma once

#include <memory>

#include "io/input_file.hpp"
#include "io/scan/image_source.hpp"

namespace pinion {

enum class TiffCompression : std::uint8_t { none, packbits, lzw, deflate, zstd };

bool is_tiff(std::string_view head);

/// Pages make the axes that the file's notes tell of, or else a first axis. The source reads from
/// `file`, which must outlive it.
std::unique_ptr<ImageSource> open_tiff(InputFile& file, const ImageChoice& choice = {});

std::vector<SeriesEntry> list_tiff_series(InputFile& file);

/// Writes OME-TIFF; or else a hyperstack of ImageJ's, if the calibration says anything. The axes
/// before rows and columns are pages. `bool` is written as 0 and 255, and any other type as it is.
/// The file is BigTIFF if it may pass 4 GiB.
void write_tiff(AtomicFile& file, const Array& image, const Calibration& calibration,
                TiffCompression compression, bool is_ome);

/// The same in slabs.
std::unique_ptr<SlabSink> create_tiff(AtomicFile& file, const ArrayForm& form,
                                      const Calibration& calibration, TiffCompression compression,
                                      bool is_ome);

}  // namespace pinion
