#pragma once

// A page always has rows and columns, and one page or one sample makes no axis. Where that would
// change an array's shape, a note in the file's description keeps it, in the words of Python's
// tifffile.

#include "io/slabs.hpp"

namespace pinion {

/// The program that a file with a note names as its maker.
inline constexpr const char* tiff_software = "Pinion";

/// As in {"shape": [1, 5, 7], "axes": "QYX"}; empty if the pages tell the shape.
std::string axes_note(const ArrayForm& form);

/// The form that has this note and the elements of `plain`, which the pages tell; or else `plain`.
ArrayForm noted_form(const ArrayForm& plain, std::string_view note);

}  // namespace pinion
