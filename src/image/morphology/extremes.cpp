#include "image/morphology/extremes.hpp"

#include <algorithm>

#include "array/placement.hpp"
#include "base/error.hpp"
#include "image/image.hpp"
#include "image/rank/selection.hpp"

namespace pinion {
namespace {

constexpr std::int64_t most_repeats = std::int64_t{1} << 16;

// The cells at `steps` from the centre along one axis.
Window window_along(const Array& image, std::size_t axis,
                    std::initializer_list<std::int64_t> steps) {
    const std::int64_t reach = std::max(-std::min(steps), std::max(steps));
    Shape shape = Dims::filled(spatial_rank(image), 1);
    shape[axis] = 2 * reach + 1;
    const Array cells(DType::boolean, shape);
    bool* is_member = cells.writable_host_data<bool>();
    std::fill_n(is_member, cells.size(), false);
    for (const std::int64_t step : steps) {
        is_member[reach + step] = true;
    }
    return Window::of(cells, image);
}

}  // namespace

void check_repeat(std::int64_t repeat) {
    if (repeat < 0) {
        throw Error({"VALUE", "RANGE"}, "bad repeat {}: must be 0 or more", repeat);
    }
    if (repeat > most_repeats) {
        throw Error({"LIMIT", "SIZE"}, "a repeat of {} is over the limit of {}", repeat,
                    most_repeats);
    }
}

Array extreme_filter(const Array& image, const StructuringElement& element, Order order,
                     const Boundary& boundary, std::int64_t repeat) {
    check_repeat(repeat);
    Device* const device = choose_device(image);
    Array result = image;
    const auto pass = [&](const Window& window) {
        result = select_by_walking(device, result, window, {order}, boundary);
    };
    for (std::int64_t i = 0; i < repeat && image.size() > 0; ++i) {
        if (!element.is_box()) {
            pass(element.window());
            continue;
        }
        for (std::size_t axis = 0; axis < spatial_rank(image); ++axis) {
            const std::int64_t before = std::min(element.before()[axis], image.extent(axis));
            const std::int64_t after = std::min(element.after()[axis], image.extent(axis));
            const std::int64_t radius = std::min(before, after);
            for (std::int64_t done = 0; done < radius;) {
                const std::int64_t step = std::min(done + 1, radius - done);
                pass(window_along(image, axis, {-step, 0, step}));
                done += step;
            }
            if (before != after) {
                pass(window_along(image, axis, {0, after - before}));
            }
        }
    }
    return result;
}

}  // namespace pinion
