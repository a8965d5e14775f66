#pragma once

#include <span>
#include <string>

#include "io/tiff/tiff.hpp"

namespace pinion {

struct ReadOptions {
    /// One page of a stack, where -1 is the last.
    std::optional<std::int64_t> page;
    /// Converts as a cast does.
    std::optional<DType> type;
};

/// Any pages, by rows, by columns, and unless it is grey, by marked channels; dense on the host.
/// The content tells the format.
Array read_image(const std::string& path, const ReadOptions& options = {});

/// Images of one shape and type along a new first axis. The file limit applies to the whole.
Array read_image_series(std::span<const std::string> paths, const ReadOptions& options);

struct WriteOptions {
    /// An extension without its dot, which stands for the path's.
    std::optional<std::string> format;
    /// For JPEG alone.
    std::optional<std::int64_t> quality;
    /// For TIFF alone.
    std::optional<TiffCompression> compression;
};

/// The extension tells the format. The file takes its name only when it is whole.
void write_image(const std::string& path, const Array& image, const WriteOptions& options = {});

}  // namespace pinion
