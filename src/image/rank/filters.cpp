#include "image/rank/filters.hpp"

#include <algorithm>

#include "array/placement.hpp"
#include "base/error.hpp"
#include "image/morphology/extremes.hpp"
#include "image/rank/selection.hpp"

namespace pinion {

Array median_filter(const Array& image, const StructuringElement& element,
                    const Boundary& boundary) {
    return percentile_filter(image, 50, element, boundary);
}

Array percentile_filter(const Array& image, double percent, const StructuringElement& element,
                        const Boundary& boundary) {
    if (!(percent >= 0 && percent <= 100)) {
        throw Error({"VALUE", "RANGE"}, "bad percentile {}: must be from 0 to 100", percent);
    }
    const Window window = element.window();
    const auto place = static_cast<std::size_t>(static_cast<double>(window.size()) * percent / 100);
    if (place == 0 || place + 1 >= window.size()) {
        return extreme_filter(image, element, place == 0 ? Order::rising : Order::falling,
                              boundary);
    }
    if (image.size() == 0) {
        return image;
    }
    return select_by_walking(choose_device(image), image, window, {.place = place}, boundary);
}

}  // namespace pinion
