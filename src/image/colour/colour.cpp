#include "image/colour/colour.hpp"

#include "array/operations/elementwise.hpp"
#include "array/shape/rearrange.hpp"
#include "array/shape/views.hpp"
#include "base/error.hpp"
#include "image/channels.hpp"
#include "image/samples.hpp"

namespace pinion {

void check_colour(const Array& image) {
    check_image(image);
    if (!image.has_channels()) {
        throw Error({"VALUE", "SHAPE"},
                    "expected a colour image: give channels=1 if the last axis of {} is channels",
                    describe(image.shape()));
    }
    if (channel_count(image) != 3 && channel_count(image) != 4) {
        throw Error({"VALUE", "SHAPE"}, "a colour image must have 3 or 4 channels, but has {}",
                    channel_count(image));
    }
    if (channel_count(without_alpha(image)) != 3) {
        throw Error({"VALUE", "SHAPE"}, "a colour image has 3 channels beside alpha, not {}{}",
                    channel_count(without_alpha(image)),
                    has_alpha(image) ? "" : ": give channels=\"alpha\" if the last is alpha");
    }
}

Array swap_rgb(const Array& image) {
    check_colour(image);
    if (!has_alpha(image)) {
        return flip(image, {-1});
    }
    // An even position moves by 2 within its pixel.
    const Array position = reshape(positions(image.size()), image.shape());
    const Array is_even = apply(op::bit_and, position + 1, 1);
    return gather(image.is_dense() ? image : copy(image), apply(op::bit_xor, position, is_even * 2))
        .with_channels_of(image);
}

Array grey(const Array& image, bool keep_channels, std::optional<DType> type) {
    check_image(image);
    const DType result = result_type_for(image, type);
    const std::size_t last = image.rank() - 1;
    if (channel_count(without_alpha(image)) == 1) {
        const bool drops_axis = image.has_channels() && !keep_channels;
        return round_to(drops_axis ? layer(image, last, 0) : image, result);
    }
    check_colour(image);
    const auto plane = [&](std::int64_t channel) {
        return cast(layer(image, last, channel), computing_type(image, result));
    };
    Array level = round_to(plane(0) * 0.2126 + plane(1) * 0.7152 + plane(2) * 0.0722, result);
    if (!keep_channels) {
        return level;
    }
    const Array pixel = reshape(positions(image.size()) / channel_count(image), image.shape());
    return with_alpha_of(round_to(image, result), gather(level, pixel).with_channels_of(image));
}

}  // namespace pinion
