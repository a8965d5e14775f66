#include "image/checks.hpp"

#include "base/error.hpp"
#include "image/image.hpp"

namespace pinion {

void check_two_axes(const Array& image, std::string_view what) {
    if (spatial_rank(image) != 2) {
        throw Error({"VALUE", "SHAPE"}, "{} needs a 2-D image, but this one has {} spatial axes",
                    what, spatial_rank(image));
    }
}

void check_same_shape(const Array& image, const Array& other, std::string_view what) {
    if (other.shape() != image.shape()) {
        throw Error({"VALUE", "SHAPE"}, "the {} must have shape {}, not {}", what,
                    describe(image.shape()), describe(other.shape()));
    }
}

void check_repeat(std::int64_t repeat, std::int64_t least) {
    constexpr std::int64_t most_repeats = std::int64_t{1} << 16;
    if (repeat < least) {
        throw Error({"VALUE", "RANGE"}, "bad repeat {}: must be {} or more", repeat, least);
    }
    if (repeat > most_repeats) {
        throw Error({"LIMIT", "SIZE"}, "a repeat of {} is over the limit of {}", repeat,
                    most_repeats);
    }
}

}  // namespace pinion
