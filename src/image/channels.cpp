#include "image/channels.hpp"

#include <bit>

#include "array/indexing/write.hpp"
#include "array/operations/elementwise.hpp"
#include "array/shape/views.hpp"
#include "image/samples.hpp"

namespace pinion {

Array plane(const Array& image, std::int64_t channel) {
    return image.has_channels() ? layer(image, image.rank() - 1, channel) : image;
}

Array channels_first(const Array& image) {
    if (!image.has_channels()) {
        return insert_axis(image, 0);
    }
    Axes order = all_axes(image.rank() - 1);
    order.insert(0, static_cast<std::int64_t>(order.size()));
    return permute(image, order);
}

Array channels_last(const Array& planes) {
    Axes order = all_axes(planes.rank());
    order.erase(0);
    order.push_back(0);
    return permute(planes, order).with_channels(true);
}

Array without_alpha(const Array& image) {
    return has_alpha(image) ? narrow(image, image.rank() - 1, 0, channel_count(image) - 1) : image;
}

// Counted through the whole image, and not along its last axis, so that a kernel still sees one
// long row and moves whole vectors.
Array channel_numbers(const Array& image) {
    const std::int64_t channels = std::max<std::int64_t>(channel_count(image), 1);
    const bool is_narrow = Scalar(image.size()).fits(DType::uint32);
    const Array position = cast(positions(image.size()), is_narrow ? DType::uint32 : DType::int64);
    const Array channel = std::has_single_bit(static_cast<std::uint64_t>(channels))
                              ? apply(op::bit_and, position, channels - 1)
                              : position % channels;
    return reshape(channel, image.shape());
}

Array with_alpha_of(const Array& image, const Array& result) {
    if (!has_alpha(image)) {
        return result;
    }
    Array alpha = image;
    if (image.type() != result.type()) {
        const DType real = computing_type(image, result.type());
        const Array fraction = cast(image, real) / full_scale(image.type()).as<double>();
        alpha = saturate(fraction * full_scale(result.type()).as<double>(), result.type());
    }
    return where(channel_numbers(image) == channel_count(image) - 1, alpha, result);
}

Array for_each_plane(const Array& image, const std::function<Array(const Array&)>& transform) {
    if (!image.has_channels()) {
        return transform(image);
    }
    const std::size_t last = image.rank() - 1;
    Array result = copy(image);
    for (std::int64_t channel = 0; channel < channel_count(without_alpha(image)); ++channel) {
        store(layer(result, last, channel), transform(copy(layer(image, last, channel))));
    }
    return result;
}

}  // namespace pinion
