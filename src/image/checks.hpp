#pragma once

// Checks of arguments that several families of image functions share.

#include <string_view>

#include "array/core/array.hpp"

namespace pinion {

/// Refuses an image that has other than two spatial axes. `what` names the operation.
void check_two_axes(const Array& image, std::string_view what);

/// As `check_image` and that, and refuses channels too.
void check_one_picture(const Array& image, std::string_view what);

/// Refuses a second array of another shape than the image's. `what` names that array.
void check_same_shape(const Array& image, const Array& other, std::string_view what);

/// Refuses a count that is below `least` or over the limit.
void check_repeat(std::int64_t repeat, std::int64_t least = 0);

/// Refuses a window of more than `most_window_cells`.
void check_window_cells(const Shape& shape);

/// Refuses int64 where samples count as fractions of full scale: it is the type of any list of
/// integers, whose white is never 2^63. `option` names an argument that would do instead, if any.
void check_full_scale(const Array& image, std::string_view option = {});

/// Refuses reals. `what` names the elements, in the plural.
void check_integers(const Array& array, std::string_view what);

}  // namespace pinion
