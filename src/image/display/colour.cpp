#include "image/display/colour.hpp"

#include <algorithm>
#include <cmath>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/shape/views.hpp"
#include "base/arithmetic.hpp"
#include "base/bounds.hpp"
#include "base/error.hpp"
#include "image/checks.hpp"
#include "image/display/colour_labels.cl.hpp"
#include "image/display/colour_map.cl.hpp"
#include "image/display/pixels.cl.hpp"

namespace pinion::display {
namespace {

/// The weight of a label's colour when it hides the background.
constexpr int opaque = 256;

Array single_channel(const Array& image) {
    if (!image.has_channels()) {
        return image;
    }
    if (image.shape().back() != 1) {
        throw Error({"VALUE", "SHAPE"}, "can't colour an image of {} channels: choose one first",
                    image.shape().back());
    }
    return layer(image, image.rank() - 1, 0);
}

Array new_pixels(Shape shape, std::int64_t channels) {
    shape.push_back(channels);
    return Array(DType::uint8, shape).with_channels(true).with_alpha(channels == 4);
}

Defines pixel_defines(std::int64_t channels) {
    Defines defines;
    defines.add("CHANNELS", channels).add(pixels_cl);
    return defines;
}

Range pixel_range(const Device& device, std::int64_t count) {
    return Range::covering(static_cast<std::size_t>(divide_up(count, 4)), device.group_size(256));
}

/// The table that a device used last. Frame after frame uses one, and an upload would wait.
class TableOnDevice final : public Counted {
public:
    cl_mem holding(Device& device, const std::vector<Colour>& colours) {
        if (colours != colours_) {
            const std::size_t bytes = colours.size() * sizeof(Colour);
            Block block = device.allocate(bytes);
            device.upload(block.buffer(), 0, colours.data(), bytes);
            colours_ = colours;
            block_ = std::move(block);
        }
        return block_.buffer();
    }

private:
    std::vector<Colour> colours_;
    Block block_;
};

/// How values choose among colours.
struct Mapping {
    /// The palette, and then the colour of NaN.
    std::vector<Colour> table;
    int last;
    Scalar low;
    Scalar scale;
};

template <class Real>
void map_on_host(const Array& result, const Array& image, const Mapping& mapping) {
    const Array values = dense_on_host(cast(image, dtype_of<Real>()));
    const auto low = mapping.low.as<Real>();
    const auto scale = mapping.scale.as<Real>();
    const std::int64_t channels = result.shape().back();
    auto* out = result.writable_host_data<std::uint8_t>();
    for (const Real value : std::span(values.host_data<Real>(), values.size())) {
        const Real place = (value - low) * scale;
        const Real level = place > 0 ? std::rint(std::min<Real>(place, mapping.last)) : 0;
        const int row = std::isnan(value) ? mapping.last + 1 : static_cast<int>(level);
        out = std::copy_n(mapping.table[row].begin(), channels, out);
    }
}

void map_on_device(Device& device, const Array& result, const Array& image,
                   const Mapping& mapping) {
    const DType real = mapping.low.type();
    Defines defines = pixel_defines(result.shape().back());
    defines.add("ELEMENT", opencl_name(image.type())).add("REAL", opencl_name(real));
    cl_mem table = device.attachment<TableOnDevice>().holding(device, mapping.table);
    const Array values = dense_on_device(image, device);
    device.launch(device.kernel(colour_map_cl, "colour_map", defines),
                  pixel_range(device, values.size()),
                  {result.output(device), values.input(device), values.size(), table, mapping.last,
                   KernelArg::bytes(mapping.low.data(), size_of(real)),
                   KernelArg::bytes(mapping.scale.data(), size_of(real))});
}

// Each label turns the hue on by the golden ratio, which keeps those that are near in number far
// apart in hue. The hues that do come close are a Fibonacci number apart, and mostly differ in
// saturation or brightness. A turn is 1536, and it is all in integers, so that every device agrees.
std::array<int, 3> label_colour(std::uint32_t label) {
    const int hue = static_cast<int>(((label * 2654435769U) >> 16) * 6 >> 8);
    const int darkest = static_cast<int>(30 + 40 * (label % 3));
    const int brightest = static_cast<int>(255 - 45 * (label % 2));
    const auto part = [&](int phase) {
        const int distance = std::abs((hue + phase) % 1536 - 768);
        return darkest + ((brightest - darkest) * std::clamp(distance - 256, 0, 256) >> 8);
    };
    return {part(0), part(1024), part(512)};
}

/// What labels are painted on: `depth` bytes for each, or none for black.
struct Ground {
    Array bytes;
    int depth = 0;
    int opacity = opaque;
};

Ground ground_of(const Array& background, const Shape& shape, double opacity,
                 const Contrast& contrast) {
    Shape covered = background.shape();
    std::int64_t depth = 1;
    if (covered.size() == shape.size() + 1 && covered.back() >= 1 && covered.back() <= 4) {
        depth = covered.back();
        covered.erase(shape.size());
    }
    if (covered != shape) {
        throw Error({"VALUE", "SHAPE"}, "can't lay labels of shape {} over an image of shape {}",
                    describe(shape), describe(background.shape()));
    }
    const Array picture = as_picture(reshape(background, {1, shape.product(), depth}));
    const Array bytes = to_eight_bits(picture, contrast);
    return {bytes, static_cast<int>(channel_count(bytes)),
            static_cast<int>(std::lround(opacity * opaque))};
}

void tint_on_host(const Array& result, const Array& labels, const Ground& ground) {
    const Array numbers = dense_on_host(cast(labels, DType::int64));
    const Array bytes = dense_on_host(ground.bytes);
    const auto* behind = bytes.host_data<std::uint8_t>();
    auto* out = result.writable_host_data<std::uint8_t>();
    for (const std::int64_t label : std::span(numbers.host_data<std::int64_t>(), numbers.size())) {
        const std::array<int, 3> colour = label_colour(static_cast<std::uint32_t>(label));
        const int weight = label != 0 ? ground.opacity : 0;
        for (std::size_t channel = 0; channel < colour.size(); ++channel) {
            const int under = ground.depth == 0 ? 0 : behind[ground.depth < 3 ? 0 : channel];
            *out++ = static_cast<std::uint8_t>(
                (colour[channel] * weight + under * (opaque - weight) + opaque / 2) / opaque);
        }
        behind += ground.depth;
    }
}

void tint_on_device(Device& device, const Array& result, const Array& labels,
                    const Ground& ground) {
    Defines defines = pixel_defines(3);
    defines.add("LABEL", opencl_name(labels.type()));
    const Array numbers = dense_on_device(labels, device);
    const Array bytes = ground.depth > 0 ? dense_on_device(ground.bytes, device) : numbers;
    device.launch(
        device.kernel(colour_labels_cl, "colour_labels", defines),
        pixel_range(device, numbers.size()),
        {result.output(device), numbers.input(device), numbers.size(),
         KernelArg(bytes.buffer(device), ground.bytes.bytes()), ground.depth, ground.opacity});
}

}  // namespace

Array colour_map(const Array& image, const Palette& palette, const Contrast& contrast,
                 const Colour& for_nan) {
    const Array values = single_channel(image);
    const DType real = level_type(values.type());
    Array result = new_pixels(values.shape(), palette.channels);

    const ValueRange range = contrast.range_for(values);
    const int count = static_cast<int>(palette.colours.size());
    Mapping mapping{palette.colours, count - 1, Scalar(range.low).cast(real),
                    Scalar(range.scale(count, real)).cast(real)};
    mapping.table.push_back(for_nan);

    if (Device* device = choose_device(values.size(), real, {&values})) {
        map_on_device(*device, result, values, mapping);
    } else if (real == DType::float32) {
        map_on_host<float>(result, values, mapping);
    } else {
        map_on_host<double>(result, values, mapping);
    }
    return result;
}

Array colour_labels(const Array& labels, const std::optional<Array>& background, double opacity,
                    const Contrast& contrast) {
    check_integers(labels, "labels");
    check_between("opacity", opacity, 0, 1);
    const Array numbers = single_channel(labels);
    Array result = new_pixels(numbers.shape(), 3);
    const Ground ground = background ? ground_of(*background, numbers.shape(), opacity, contrast)
                                     : Ground{Array(DType::uint8, {0})};
    if (Device* device = choose_device(numbers.size(), numbers.type(), {&numbers, &ground.bytes})) {
        tint_on_device(*device, result, numbers, ground);
    } else {
        tint_on_host(result, numbers, ground);
    }
    return result;
}

}  // namespace pinion::display
