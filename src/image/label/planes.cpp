#include "image/label/planes.hpp"

#include "array/shape/join.hpp"
#include "array/shape/views.hpp"
#include "base/error.hpp"
#include "image/image.hpp"

namespace pinion {

void check_planes(const Array& image) {
    check_image(image);
    const std::int64_t pixels = spatial_shape(image).product();
    if (pixels > most_plane_pixels) {
        throw Error({"LIMIT", "SIZE"},
                    "an image of {} pixels is over the limit of {} for objects and distances",
                    pixels, most_plane_pixels);
    }
}

Array by_planes(const Array& image, DType type,
                const std::function<Array(std::int64_t channel)>& compute) {
    check_planes(image);
    if (image.size() == 0) {
        return black_image_like(image, type, image.shape());
    }
    if (!image.has_channels()) {
        return compute(0);
    }
    std::vector<Array> planes;
    for (std::int64_t channel = 0; channel < channel_count(image); ++channel) {
        planes.push_back(flat(compute(channel)));
    }
    // The planes stay whole in memory, which suits the next operation on objects.
    const Array stacked = reshape(stack(planes), {channel_count(image), planes[0].size()});
    return reshape(swap_axes(stacked, 0, 1), image.shape()).with_channels_of(image);
}

}  // namespace pinion
