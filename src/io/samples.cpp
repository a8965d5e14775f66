#include "io/samples.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "array/elementwise.hpp"
#include "array/host/map.hpp"
#include "array/placement.hpp"
#include "array/views.hpp"
#include "io/input_file.hpp"

namespace pinion {
namespace {

void check_shape(const Shape& shape, const RasterLimits& limits) {
    const std::int64_t channels = shape.size() > 2 ? shape[2] : 1;
    const auto& counts = limits.channel_counts;
    if (shape.product() == 0 || shape.size() > 3 ||
        std::find(counts.begin(), counts.end(), channels) == counts.end()) {
        std::vector<std::string> names;
        for (const std::int64_t count : counts) {
            names.push_back(std::to_string(count));
        }
        throw Error({"VALUE", "SHAPE"},
                    "can't write an array of shape {} as {}: it must be rows by columns, and the "
                    "channels of any third axis must number {}",
                    describe(shape), limits.format, list_choices({names.begin(), names.end()}));
    }
    if (*std::max_element(shape.begin(), shape.end()) > limits.longest_side) {
        throw Error({"LIMIT", "SIZE"}, "can't write an array of shape {} as {}: a side may be {}",
                    describe(shape), limits.format, limits.longest_side);
    }
}

Array samples_for(const Array& image, const RasterLimits& limits) {
    check_shape(image.shape(), limits);
    const DType type = image.type();
    if (type == DType::boolean || type == DType::uint8 ||
        (type == DType::uint16 && limits.has_16_bits)) {
        return visible_samples(image);
    }
    const std::string_view types = limits.has_16_bits ? "uint8 or uint16" : "uint8";
    if (!is_exact(type)) {
        throw Error({"VALUE", "TYPE"},
                    "can't write {} as {}: scale the values and convert them to {}, or use TIFF",
                    name_of(type), limits.format, types);
    }

    const Array wide = dense_on_host(cast(image, DType::int64));
    const auto* const first = wide.host_data<std::int64_t>();
    const auto* const last = first + wide.size();
    if (std::any_of(first, last, [](std::int64_t value) { return value < 0 || value > 255; })) {
        throw Error({"VALUE", "RANGE"},
                    "can't write {} values outside 0 to 255 as {}: scale them and convert them to "
                    "{}, or use TIFF",
                    name_of(type), limits.format, types);
    }
    Array samples(DType::uint8, image.shape());
    std::copy(first, last, samples.writable_host_data<std::uint8_t>());
    return samples;
}

Array reversed(const Array& array, std::size_t axis) {
    return narrow(array, axis, array.extent(axis) - 1, array.extent(axis), -1);
}

/// A dense copy of a turned photograph of 8-bit RGB. The general copy would take each pixel for a
/// row, and ten times as long as decoding it. This moves blocks that stay in the cache.
Array dense_photograph(const Array& view) {
    constexpr std::int64_t block = 32;
    const std::int64_t height = view.extent(0);
    const std::int64_t width = view.extent(1);
    const std::int64_t row_step = view.strides()[0];
    const std::int64_t column_step = view.strides()[1];
    Array dense = allocate(ArrayForm::of(view));
    const std::byte* const source = view.host_bytes();
    std::byte* const target = dense.writable_host_bytes();
    for (std::int64_t top = 0; top < height; top += block) {
        for (std::int64_t left = 0; left < width; left += block) {
            for (std::int64_t y = top; y < std::min(top + block, height); ++y) {
                for (std::int64_t x = left; x < std::min(left + block, width); ++x) {
                    std::memcpy(target + (y * width + x) * 3,
                                source + y * row_step + x * column_step, 3);
                }
            }
        }
    }
    return dense;
}

}  // namespace

std::string describe(const ArrayForm& form) {
    Shape extents = form.shape;
    if (!form.has_channels) {
        return fmt::format("{} {}", describe(extents), name_of(form.type));
    }
    extents.erase(extents.size() - 1);
    return fmt::format("{} {} with {} channels", describe(extents), name_of(form.type),
                       form.shape.back());
}

Array SlabSource::read_all() {
    decoded_bytes(form().type, form().shape);
    return read(0, form().shape[0]);
}

ArrayForm image_form(DType type, std::int64_t height, std::int64_t width, std::int64_t channels) {
    if (channels == 1) {
        return {type, {height, width}, false};
    }
    return {type, {height, width, channels}, true};
}

ArrayForm stack_form(ArrayForm form, std::int64_t count) {
    form.shape.insert(0, count);
    return form;
}

Array allocate(const ArrayForm& form) {
    return Array(form.type, form.shape).with_channels(form.has_channels);
}

void swap_byte_order(const Array& array) {
    std::byte* const first = array.writable_host_bytes();
    const std::size_t bytes = array.bytes();
    with_unsigned(size_of(part_type(array.type())), [&](auto word) {
        for (std::size_t at = 0; at < bytes; at += sizeof word) {
            std::reverse(first + at, first + at + sizeof word);
        }
    });
}

void convert_samples(DType from, const void* source, DType to, void* target, std::size_t count) {
    cast_loop(from, to)(target, &source, count);
}

float from_half(std::uint16_t bits) {
    const int exponent = (bits >> 10) & 31;
    const auto fraction = static_cast<float>(bits & 1023);
    float magnitude = 0;
    if (exponent == 31) {
        magnitude = fraction == 0 ? INFINITY : NAN;
    } else if (exponent == 0) {
        magnitude = std::ldexp(fraction, -24);
    } else {
        magnitude = std::ldexp(1024 + fraction, exponent - 25);
    }
    return (bits >> 15) != 0 ? -magnitude : magnitude;
}

void cmyk_to_rgb(const std::uint8_t* cmyk, std::uint8_t* rgb, std::size_t pixels,
                 bool is_inverted) {
    const auto light = [=](std::uint8_t ink) { return is_inverted ? ink : 255 - ink; };
    for (std::size_t pixel = 0; pixel < pixels; ++pixel, cmyk += 4, rgb += 3) {
        for (int channel = 0; channel < 3; ++channel) {
            rgb[channel] = (light(cmyk[channel]) * light(cmyk[3]) + 127) / 255;
        }
    }
}

Orientation Orientation::from_code(int code) {
    return {
        .swaps_axes = code >= 5 && code <= 8,
        .flips_rows = code == 3 || code == 4 || code == 7 || code == 8,
        .flips_columns = code == 2 || code == 3 || code == 6 || code == 7,
    };
}

Array Orientation::applied_to(Array image, std::size_t row_axis) const {
    if (swaps_axes) {
        image = swap_axes(image, row_axis, row_axis + 1);
    }
    if (flips_rows) {
        image = reversed(image, row_axis);
    }
    if (flips_columns) {
        image = reversed(image, row_axis + 1);
    }
    const bool is_photograph = image.type() == DType::uint8 && image.has_channels() &&
                               image.rank() == 3 && image.extent(2) == 3;
    return is_photograph && !image.is_dense() ? dense_photograph(image) : dense_on_host(image);
}

Array visible_samples(const Array& image) {
    Array dense = dense_on_host(image);
    if (image.type() != DType::boolean) {
        return dense;
    }
    Array samples(DType::uint8, image.shape());
    const auto* const first = dense.host_data<std::uint8_t>();
    std::transform(first, first + dense.size(), samples.writable_host_data<std::uint8_t>(),
                   [](std::uint8_t truth) { return truth * 255; });
    return samples;
}

Raster::Raster(const Array& image, const RasterLimits& limits)
    : samples(samples_for(image, limits)),
      height(image.extent(0)),
      width(image.rank() > 1 ? image.extent(1) : 1),
      channels(image.rank() > 2 ? image.extent(2) : 1) {}

}  // namespace pinion
