#include "io/orientation.hpp"

#include <libexif/exif-data.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include "array/core/placement.hpp"
#include "array/shape/rearrange.hpp"
#include "array/shape/views.hpp"
#include "io/slabs.hpp"

namespace pinion {
namespace {

/// A dense copy of a turned photograph of 8-bit RGB. The general copy would take each pixel for a
/// row, and ten times as long as decoding it. This moves blocks that stay in the cache.
Array dense_photograph(const Array& view) {
    constexpr std::int64_t block = 32;
    const std::int64_t height = view.extent(0);
    const std::int64_t width = view.extent(1);
    const std::int64_t row_step = view.strides()[0];
    const std::int64_t column_step = view.strides()[1];
    Array dense = allocate(ArrayForm::of(view));
    const std::byte* const source = view.host_bytes();
    std::byte* const target = dense.writable_host_bytes();
    for (std::int64_t top = 0; top < height; top += block) {
        for (std::int64_t left = 0; left < width; left += block) {
            for (std::int64_t y = top; y < std::min(top + block, height); ++y) {
                for (std::int64_t x = left; x < std::min(left + block, width); ++x) {
                    std::memcpy(target + (y * width + x) * 3,
                                source + y * row_step + x * column_step, 3);
                }
            }
        }
    }
    return dense;
}

}  // namespace

Orientation Orientation::from_code(int code) {
    return {
        .swaps_axes = code >= 5 && code <= 8,
        .flips_rows = code == 3 || code == 4 || code == 7 || code == 8,
        .flips_columns = code == 2 || code == 3 || code == 6 || code == 7,
    };
}

Orientation Orientation::from_exif(std::string_view block) {
    const std::unique_ptr<ExifData, void (*)(ExifData*)> exif(exif_data_new(), exif_data_unref);
    if (!exif) {
        throw std::bad_alloc();
    }
    std::string named = block.starts_with(exif_name) ? "" : std::string(exif_name) + '\0';
    named += block;
    exif_data_unset_option(exif.get(), EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
    exif_data_load_data(exif.get(), reinterpret_cast<const unsigned char*>(named.data()),
                        named.size());

    const ExifEntry* entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    const ExifByteOrder order = exif_data_get_byte_order(exif.get());
    if (entry != nullptr && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2) {
        return from_code(exif_get_short(entry->data, order));
    }
    // The standard asks for 16 bits, but some cameras write 32.
    if (entry != nullptr && entry->format == EXIF_FORMAT_LONG && entry->size >= 4) {
        return from_code(exif_get_slong(entry->data, order));
    }
    return {};
}

Array Orientation::applied_to(Array image, std::size_t row_axis) const {
    if (swaps_axes) {
        image = swap_axes(image, row_axis, row_axis + 1);
    }
    const auto rows = static_cast<std::int64_t>(row_axis);
    if (flips_rows) {
        image = flip(image, {rows});
    }
    if (flips_columns) {
        image = flip(image, {rows + 1});
    }
    const bool is_photograph = image.type() == DType::uint8 && image.has_channels() &&
                               image.rank() == 3 && image.extent(2) == 3;
    return is_photograph && !image.is_dense() ? dense_photograph(image) : dense_on_host(image);
}

}  // namespace pinion
