#pragma once

// Images whose header says where their samples lie, uncoded, in a plain or a gzip file.

#include "io/input_file.hpp"
#include "io/samples.hpp"
#include "io/scan/image_source.hpp"

namespace pinion {

/// Samples that follow each other both in the image, in row-major order, and in the file.
struct RawRun {
    std::size_t start;
    std::int64_t count;
    DType type;
    bool is_big_endian;
    SampleScale scale;
};

/// The runs must fill the shape of `info`, whose type becomes one that holds all their values. It
/// is an error if the file is too short for them. The file must outlive the source.
std::unique_ptr<ImageSource> open_raw_image(InputFile& file, ImageInfo info,
                                            std::vector<RawRun> runs);

/// The same with the samples in a file of their own, which is gzip only if its name says so.
std::unique_ptr<ImageSource> open_raw_image(const std::string& path, ImageInfo info,
                                            std::vector<RawRun> runs);

}  // namespace pinion
