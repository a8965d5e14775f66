#include "image/rank/selection.hpp"

#include <algorithm>

#include "array/core/placement.hpp"
#include "image/image.hpp"
#include "image/rank/selection.cl.hpp"

namespace pinion {
namespace {

void select_on_host(const Array& result, const Array& image, const WindowWalk& walk,
                    const Keys& keys, std::size_t place, std::uint64_t beyond) {
    const Array dense = dense_on_host(image);
    const std::size_t sample_bytes = size_of(image.type());
    std::vector<std::uint64_t> all(static_cast<std::size_t>(image.size()));
    for (std::size_t i = 0; i < all.size(); ++i) {
        all[i] = keys.of(dense.host_bytes() + i * sample_bytes);
    }

    std::byte* out = result.writable_host_bytes();
    std::vector<std::int64_t> found;
    std::vector<std::uint64_t> around;
    for (std::int64_t index = 0; index < image.size(); ++index, out += sample_bytes) {
        walk.neighbours(index, found);
        around.clear();
        for (const std::int64_t from : found) {
            around.push_back(from == outside ? beyond : all[static_cast<std::size_t>(from)]);
        }
        std::uint64_t chosen = *std::min_element(around.begin(), around.end());
        if (place > 0 && !keys.is_nan(chosen)) {
            std::nth_element(around.data(), &around[place], around.data() + around.size());
            chosen = around[place];
        }
        keys.store(chosen, out);
    }
}

}  // namespace

Array select_by_walking(Device* device, const Array& image, const Window& window,
                        Selection selection, const Boundary& boundary) {
    Array result = new_image_like(image, image.type());
    const WindowWalk walk(image, window, boundary.border);
    const Keys keys(image.type(), selection.order);
    if (device == nullptr) {
        select_on_host(result, image, walk, keys, selection.place, keys.beyond(boundary));
        return result;
    }
    Defines defines = walk.defines();
    keys.add_to(defines);
    const Array dense = dense_on_device(image, *device);
    device->launch(
        device->kernel(selection_cl, "select_by_walking", defines),
        Range::covering(static_cast<std::size_t>(image.size()), device->group_size(128)),
        {result.output(*device), dense.input(*device), image.size(), walk.table().buffer(*device),
         static_cast<cl_uint>(selection.place), keys.flip(), keys.beyond(boundary)});
    return result;
}

}  // namespace pinion
