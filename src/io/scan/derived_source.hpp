#pragma once

// Sources that take their boxes from something else.

#include <functional>

#include "io/scan/image_source.hpp"

namespace pinion {

/// `read` gets an exact cutout that is not empty, and gives its samples as any view.
std::unique_ptr<ImageSource> derived_source(ImageInfo info,
                                            std::function<Array(const Cutout& box)> read);

/// One plane, counted through the axes before y; or without a page, the whole.
std::unique_ptr<ImageSource> page_of(std::unique_ptr<ImageSource> whole,
                                     std::optional<std::int64_t> page);

}  // namespace pinion
