#pragma once

#include <memory>

#include "io/input_file.hpp"
#include "io/slabs.hpp"

namespace pinion {

enum class TiffCompression : std::uint8_t { none, packbits, lzw, deflate, zstd };

bool is_tiff(std::string_view head);

/// Several pages make a first axis, unless `page` picks one. Previews and masks are not pages.
/// The source reads from `file`, which must outlive it.
std::unique_ptr<SlabSource> open_tiff(InputFile& file, std::optional<std::int64_t> page = {});

/// Of the axes that are not channels, there may be two, or three for a stack. `bool` is written as
/// 0 and 255, and any other type as it is. The file is BigTIFF if it may pass 4 GiB.
std::unique_ptr<SlabSink> create_tiff(AtomicFile& file, const ArrayForm& form,
                                      TiffCompression compression);

}  // namespace pinion
