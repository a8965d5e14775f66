#pragma once

// What a TIFF page's tags say about its samples, and how those become pixels.

#include <tiffio.h>

#include <vector>

#include "io/orientation.hpp"
#include "io/samples.hpp"
#include "io/slabs.hpp"

namespace pinion {

/// Samples go from the file to pixels in two steps. `unpack` gives each a whole number of bytes,
/// and `interpret` gives it its meaning.
class TiffPage {
public:
    /// Reads the current directory, and refuses what cannot be decoded. In a file from ImageJ, a
    /// palette or a white zero only says how to show the measured values, and is ignored.
    TiffPage(TIFF* tiff, bool is_from_imagej);

    /// The form of a part of the page, as it is stored.
    ArrayForm form(std::int64_t rows, std::int64_t columns) const {
        return image_form(type_, rows, columns, channels_, has_alpha_);
    }

    ArrayForm upright_form() const { return orientation.applied_to(form(height, width)); }

    bool is_colour() const { return is_colour_; }
    std::size_t planes() const { return is_planar_ ? samples_ : 1; }
    std::size_t pixel_bytes() const { return channels_ * size_of(type_); }
    std::size_t unpacked_pixel_bytes() const { return samples_ * sample_bytes_; }

    /// Copies what `row`, of a strip or tile of `plane`, holds of `count` pixels from its `first`.
    void unpack(const std::uint8_t* row, std::size_t first, std::size_t count, std::size_t plane,
                std::byte* unpacked) const;

    /// The two may be the same memory if their pixels are of one size.
    void interpret(const std::byte* unpacked, std::byte* pixels, std::size_t count) const;

    std::int64_t height = 0;
    std::int64_t width = 0;
    Orientation orientation;

private:
    void choose_type(int sample_format);
    void choose_colours(TIFF* tiff, bool is_from_imagej);
    void read_palette(TIFF* tiff);
    void adjust(std::byte* pixels, std::size_t count) const;

    int bits_ = 0;
    std::size_t samples_ = 0;
    std::size_t sample_bytes_ = 0;
    bool is_planar_ = false;

    DType type_ = DType::uint8;
    std::size_t channels_ = 0;
    bool is_colour_ = false;
    bool is_white_zero_ = false;
    bool is_cmyk_ = false;
    bool has_alpha_ = false;
    bool is_premultiplied_ = false;
    std::vector<std::array<std::uint8_t, 3>> palette_;
};

}  // namespace pinion
