#pragma once

// An image as the writers of picture files take it.

#include "array/core/array.hpp"

namespace pinion {

/// A `bool` array as uint8 values of 0 and 255; any other array as it is. Dense on the host.
Array visible_samples(const Array& image);

/// What a format of one picture can hold.
struct RasterLimits {
    std::string_view format;
    std::int64_t longest_side;
    std::initializer_list<std::int64_t> channel_counts;
    bool has_16_bits;
};

/// A picture that is ready to be written.
struct Raster {
    /// Takes a vector as a column and a third axis as channels. `bool` becomes 0 and 255, and other
    /// integers, except a uint16 that the format has, must lie from 0 to 255.
    Raster(const Array& image, const RasterLimits& limits);

    const std::uint8_t* row(std::size_t index) const {
        return samples.host_data<std::uint8_t>() + index * row_bytes();
    }
    std::size_t row_bytes() const { return samples.bytes() / height; }

    /// Dense uint8 or uint16 on the host.
    Array samples;
    std::size_t height;
    std::size_t width;
    std::size_t channels;
};

}  // namespace pinion
