#pragma once

#include "io/slabs.hpp"

namespace pinion {

/// How a JPEG's block of EXIF starts.
inline constexpr std::string_view exif_name{"Exif\0", 5};

/// How stored rows and columns become a picture: first the swap, then the flips.
struct Orientation {
    bool swaps_axes = false;
    bool flips_rows = false;
    bool flips_columns = false;

    /// From the tag of TIFF and EXIF. Any code but 2 to 8 changes nothing.
    static Orientation from_code(int code);

    /// From a block of EXIF, with or without its name in front. A damaged one changes nothing.
    static Orientation from_exif(std::string_view block);

    /// Turns a dense host image, whose rows are axis `row_axis`, into another.
    Array applied_to(Array image, std::size_t row_axis) const;

    /// The form that a single picture then has.
    ArrayForm applied_to(ArrayForm form) const {
        if (swaps_axes) {
            std::swap(form.shape[0], form.shape[1]);
        }
        return form;
    }

    bool operator==(const Orientation& other) const = default;
};

}  // namespace pinion
