#include "image/image.hpp"

#include <cmath>
#include <limits>

#include "array/shape/create.hpp"
#include "base/bounds.hpp"
#include "base/error.hpp"

namespace pinion {
namespace {

template <class Values>
Values spread_over_axes(const Values& values, const Array& image, std::string_view what) {
    const std::size_t rank = spatial_rank(image);
    if (values.size() != 1 && values.size() != rank) {
        throw Error({"VALUE", "SHAPE"}, "expected one {}, or one for each of {} axes, but got {}",
                    what, rank, values.size());
    }
    Values result;
    for (std::size_t axis = 0; axis < rank; ++axis) {
        result.push_back(values[values.size() == 1 ? 0 : axis]);
    }
    return result;
}

}  // namespace

Shape spatial_shape(const Array& image) {
    Shape shape = image.shape();
    if (image.has_channels()) {
        shape.erase(shape.size() - 1);
    }
    return shape;
}

void check_image(const Array& image) {
    if (is_complex(image.type())) {
        throw Error({"VALUE", "TYPE"}, "an image cannot be {}: take its abs, real or imag",
                    name_of(image.type()));
    }
    if (spatial_rank(image) == 0) {
        throw Error({"VALUE", "SHAPE"}, "expected an image, but got the {} channels of one pixel",
                    image.size());
    }
}

Scalar full_scale(DType type) {
    if (kind_of(type) != Kind::integer) {
        return Scalar(1).cast(type);
    }
    const std::size_t unused_bits = 64 - 8 * size_of(type) + (is_signed(type) ? 1 : 0);
    return Scalar(std::numeric_limits<std::uint64_t>::max() >> unused_bits).cast(type);
}

Array new_image_like(const Array& image, DType type) {
    return Array(type, image.shape()).with_channels_of(image);
}

Array black_image_like(const Array& image, DType type, const Shape& shape) {
    return full(Scalar(type), shape).with_channels_of(image);
}

Dims per_axis(const Dims& values, const Array& image, std::string_view what) {
    return spread_over_axes(values, image, what);
}

std::vector<double> per_axis(const std::vector<double>& values, const Array& image,
                             std::string_view what) {
    return spread_over_axes(values, image, what);
}

Dims window_size(const Dims& size, const Array& image) {
    for (const std::int64_t extent : size) {
        check_at_least("size", extent, 1);
        if (extent > most_window_extent) {
            throw Error({"LIMIT", "SIZE"}, "a window of size {} is over the limit of {}", extent,
                        most_window_extent);
        }
    }
    return per_axis(size, image, "size");
}

std::vector<double> pixel_spacing(const std::vector<double>& spacing, const Array& image) {
    for (const double step : spacing) {
        if (!std::isfinite(step) || step <= 0) {
            throw Error({"VALUE", "RANGE"}, "bad spacing \"{}\": must be finite and above 0", step);
        }
    }
    return per_axis(spacing, image, "spacing");
}

void check_connectivity(std::int64_t connectivity, const Array& image) {
    const auto rank = static_cast<std::int64_t>(spatial_rank(image));
    if (connectivity < 1 || connectivity > rank) {
        throw Error({"VALUE", "RANGE"},
                    "bad connectivity \"{}\": must be from 1 to {}, the number of spatial axes",
                    connectivity, rank);
    }
}

}  // namespace pinion
