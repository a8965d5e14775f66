#include "image/label/outlines.hpp"

#include <limits>

#include "array/operations/elementwise.hpp"
#include "image/image.hpp"
#include "image/morphology/grey.hpp"

namespace pinion {

Array outlines(const Array& labels, std::int64_t connectivity, OutlineMode mode) {
    check_image(labels);
    check_connectivity(connectivity, labels);
    const auto near = StructuringElement::connected(connectivity, labels);
    Array found = dilate(labels, near) != erode(labels, near);
    if (mode == OutlineMode::inner) {
        found = found && labels != 0;
    } else if (mode == OutlineMode::outer) {
        // The background stands aside from both extremes, whatever the labels' signs.
        const auto all_around = StructuringElement::box({3}, labels);
        const auto with_background = [&](double value) {
            const Array background(Scalar(value).cast(labels.type()));
            return where(labels == 0, background, labels).with_channels_of(labels);
        };
        const double infinity = std::numeric_limits<double>::infinity();
        found = found && (labels == 0 || dilate(with_background(-infinity), all_around) !=
                                             erode(with_background(infinity), all_around));
    }
    return found.with_channels_of(labels);
}

}  // namespace pinion
