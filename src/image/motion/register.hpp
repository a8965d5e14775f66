#pragma once

#include <optional>
#include <vector>

#include "array/core/array.hpp"

namespace pinion {

enum class MotionModel : std::uint8_t { shift, rigid, similarity, affine };

/// The square matrix with which `affine` lays a 2-D or 3-D image on a reference, whatever their
/// brightness and contrast. Angles and lengths are those of `spacing`. It improves on `start`, or
/// else searches every turn in the plane of the last two axes. An error if the images then
/// correlate by less than `min_correlation`.
Array register_image(const Array& image, const Array& reference, MotionModel model,
                     const std::vector<double>& spacing, const std::optional<Array>& start,
                     double min_correlation);

}  // namespace pinion
