#include "image/checks.hpp"

#include "base/bounds.hpp"
#include "base/error.hpp"
#include "image/image.hpp"

namespace pinion {

void check_two_axes(const Array& image, std::string_view what) {
    if (spatial_rank(image) != 2) {
        throw Error({"VALUE", "SHAPE"}, "{} needs a 2-D image, but this one has {} spatial axes",
                    what, spatial_rank(image));
    }
}

void check_one_picture(const Array& image, std::string_view what) {
    check_image(image);
    if (image.has_channels()) {
        throw Error({"VALUE", "SHAPE"},
                    "{} needs an image without channels: take one, as in img[:, :, 0]", what);
    }
    check_two_axes(image, what);
}

void check_same_shape(const Array& image, const Array& other, std::string_view what) {
    if (other.shape() != image.shape()) {
        throw Error({"VALUE", "SHAPE"}, "the {} must have shape {}, not {}", what,
                    describe(image.shape()), describe(other.shape()));
    }
}

void check_repeat(std::int64_t repeat, std::int64_t least) {
    constexpr std::int64_t most_repeats = std::int64_t{1} << 16;
    check_at_least("repeat", repeat, least);
    if (repeat > most_repeats) {
        throw Error({"LIMIT", "SIZE"}, "a repeat of {} is over the limit of {}", repeat,
                    most_repeats);
    }
}

void check_window_cells(const Shape& shape) {
    double cells = 1;
    for (const std::int64_t extent : shape) {
        cells *= static_cast<double>(extent);
    }
    if (cells > most_window_cells) {
        throw Error({"LIMIT", "SIZE"}, "a window of {} has over the limit of {} cells",
                    describe(shape), most_window_cells);
    }
}

void check_full_scale(const Array& image, std::string_view option) {
    if (image.type() == DType::int64) {
        throw Error({"VALUE", "TYPE"},
                    "an image of int64, such as a list of integers, does not tell what is white: "
                    "write uint8(img), or scale it to reals from 0 to 1{}{}",
                    option.empty() ? "" : ", or give ", option);
    }
}

void check_integers(const Array& array, std::string_view what) {
    if (!is_exact(array.type())) {
        throw Error({"VALUE", "TYPE"}, "{} must be integers, but are {}", what,
                    name_of(array.type()));
    }
}

}  // namespace pinion
