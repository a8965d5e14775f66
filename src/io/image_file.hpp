#pragma once

#include <string>

#include "io/scan/image_source.hpp"
#include "io/tiff/tiff.hpp"

namespace pinion {

/// Where an image is.
struct ImageFiles {
    enum class Kind : std::uint8_t {
        /// The one file has the whole image.
        single,
        /// Each file has a position along a new first axis.
        listed,
        /// The same, unless some are DICOM: those make a volume, whatever their order is.
        matched,
        /// Only those that are DICOM count.
        folder,
    };

    Texts paths;
    Kind kind = Kind::single;
};

struct ReadOptions {
    ImageChoice choice;
    Cutout cutout;
    /// Converts as a cast does.
    std::optional<DType> type;
};

/// Any moments and slices, by rows, by columns, and by marked channels if there are several; dense
/// on the host. The content tells the format. The file limit applies to all that is read.
Array read_image(const ImageFiles& files, const ReadOptions& options = {});

/// What that would give, without reading its pixels.
ImageInfo describe_image(const ImageFiles& files, const ReadOptions& options);

std::vector<SeriesEntry> list_image_series(const ImageFiles& files);

struct WriteOptions {
    /// An extension without its dot, which stands for the path's.
    std::optional<std::string> format;
    /// For JPEG alone.
    std::optional<std::int64_t> quality;
    /// For TIFF alone.
    std::optional<TiffCompression> compression;
    /// Complete. It is an error if the format can't hold its spacing or interval.
    Calibration calibration;
};

/// The extension tells the format. The file takes its name only when it is whole.
void write_image(const std::string& path, const Array& image, const WriteOptions& options);

}  // namespace pinion
