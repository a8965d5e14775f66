#pragma once

// The tuned kernels, which filter a tile at a time in local memory.

#include "image/linear/pass.hpp"

namespace pinion {

/// An image as a batch of volumes, whose rows hold `width` pixels of `channels` samples each.
struct Volumes {
    std::int64_t count = 1;
    std::int64_t depth = 1;
    std::int64_t height = 1;
    std::int64_t width = 1;
    std::int64_t channels = 1;

    /// By the last three spatial axes.
    static Volumes of(const Array& image);

    std::int64_t planes() const { return count * depth; }
    std::int64_t row_length() const { return width * channels; }
};

/// A filter along the depth, height and width of volumes.
struct TileFilter {
    /// If there are any, these go down the columns first, and the window is then one row.
    Taps columns;
    Stencil window;

    bool is_separable() const { return !columns.empty(); }
    std::int64_t depth() const { return window.shape[0]; }
    std::int64_t height() const {
        return is_separable() ? static_cast<std::int64_t>(columns.size()) : window.shape[1];
    }
    std::int64_t width() const { return window.shape[2]; }

    static TileFilter separable(const Taps& columns, const Taps& rows) {
        return {columns, {{1, 1, static_cast<std::int64_t>(rows.size())}, rows}};
    }
};

/// Gives nothing if no tuned kernel suits the device, the filter or the image's shape.
std::optional<Array> correlate_tiles(const Array& image, const Volumes& volumes,
                                     const TileFilter& filter, const Pass& pass);

}  // namespace pinion
