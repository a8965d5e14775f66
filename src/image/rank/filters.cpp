#include "image/rank/filters.hpp"

#include "array/core/placement.hpp"
#include "base/bounds.hpp"
#include "image/morphology/extremes.hpp"
#include "image/rank/large_windows.hpp"
#include "image/rank/selection.hpp"
#include "image/rank/tiled_selection.hpp"

namespace pinion {

Array median_filter(const Array& image, const StructuringElement& element,
                    const Boundary& boundary) {
    return percentile_filter(image, 50, element, boundary);
}

Array percentile_filter(const Array& image, double percent, const StructuringElement& element,
                        const Boundary& boundary) {
    check_between("percentile", percent, 0, 100);
    const Window window = element.window();
    const auto place = static_cast<std::size_t>(static_cast<double>(window.size()) * percent / 100);
    if (place == 0 || place + 1 >= window.size()) {
        return extreme_filter(image, element, place == 0 ? Order::rising : Order::falling,
                              boundary);
    }
    if (image.size() == 0) {
        return image;
    }
    Device* const device = choose_device(image, HostCost{15 * static_cast<double>(window.size())});
    const auto tiles = Tiles::of(device, image, Stack::of(image), Order::rising, boundary);
    const std::vector<Cell> cells = cells_of(window);
    if (tiles && !cells.empty()) {
        const RankJob job{device, image, cells, place, boundary};
        // Each way declines what a later one does better.
        std::optional<Array> result = select_by_network(*tiles, cells, place);
        result = result ? result : select_by_counts(job);
        result = result ? result : select_by_histogram(*tiles, cells, place);
        result = result ? result : select_by_ordinals(job);
        result = result ? result : select_by_search(*tiles, cells, place);
        if (result) {
            return *result;
        }
    }
    return select_by_walking(device, image, window, {.place = place}, boundary);
}

}  // namespace pinion
