#pragma once

// What an image's axes mean, and where its samples lie in space and time.

#include "io/cutout.hpp"
#include "io/scan/numbers.hpp"

namespace pinion {

/// A part is empty where it is not known. Space has the coordinates z, y and x, in that order, and
/// a shorter list has the last of them. A sample lies at origin + direction * (spacing .* index).
struct Calibration {
    /// A letter for each axis: t, z, y, x, c for channels, or i for any other.
    std::string axes;
    Numbers spacing;
    std::string unit;
    /// In seconds.
    std::optional<double> interval;
    Numbers origin;
    /// A vector of length 1 for each entry of `spacing`.
    std::vector<Vector3> direction;
    Texts channels;
    /// Whether the file puts its slices at uneven steps, so that `spacing` has none for z.
    bool has_uneven_slices = false;

    bool has_axis(char letter) const { return axes.find(letter) != std::string::npos; }

    /// Leaves only the last `count` axes of space a spacing and a direction.
    void keep_space_axes(std::size_t count);

    /// Throws `PINION FILE GEOMETRY` unless the samples make a grid of equal boxes, whose sides are
    /// the spacing.
    void check_regular() const;

    /// Whether a file that held only the pixels would lose something.
    bool says_anything(const ArrayForm& form) const;
};

struct ImageInfo {
    std::string format;
    ArrayForm form;
    Calibration calibration;
    Members tags;

    /// Of an image that tells nothing but its form.
    static ImageInfo plain(std::string format, const ArrayForm& form);

    /// That of an exact cutout.
    ImageInfo part(const Cutout& box) const;
};

/// For channels that a file does not name: red, green and blue, or c0, c1 and so on.
Texts usual_channel_names(const ArrayForm& form, bool are_colours);

/// Checks what a caller gave for an image, and fills in the rest from the file that it was made
/// from, if any, and then from the defaults.
Calibration complete_calibration(const ArrayForm& form, Calibration given,
                                 const std::optional<ImageInfo>& source);

}  // namespace pinion
