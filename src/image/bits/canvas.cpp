#include "image/bits/canvas.hpp"

#include "array/core/placement.hpp"
#include "array/device/handwritten.hpp"
#include "array/operations/elementwise.hpp"
#include "array/shape/create.hpp"
#include "array/shape/views.hpp"
#include "base/arithmetic.hpp"
#include "base/error.hpp"
#include "image/bits/words.cl.hpp"
#include "image/channels.hpp"
#include "image/image.hpp"

namespace pinion {
namespace {

constexpr std::int64_t cpu_lanes = 16;
constexpr std::int64_t most_width = std::int64_t{1} << 28;
constexpr std::int64_t most_bytes = (std::int64_t{1} << 31) - 1;

std::int64_t lanes_on(const Device* device) {
    return device != nullptr && device->is_cpu() ? cpu_lanes : 1;
}

PlainProgram program_on(Device* device) {
    return {device, words_cl, border_defines(false).add("LANES", lanes_on(device))};
}

// Kernels see channels as one more axis in front, so that rows are contiguous.
Array as_planes(const Array& image) {
    return image.has_channels() ? channels_first(image).with_channels(false) : image;
}

Array from_planes(const Array& planes, bool has_channels) {
    return has_channels ? channels_last(planes) : planes;
}

Array dense_rows(const Array& image, Device* device) {
    const Array planes = as_planes(image);
    return device != nullptr ? dense_on_device(planes, *device) : dense_on_host(planes);
}

std::int64_t row_count(const Shape& shape) {
    return shape.product() / shape.back();
}

std::int64_t row_bytes(const Array& words) {
    return words.shape().back() * static_cast<std::int64_t>(size_of(words.type()));
}

}  // namespace

void check_packed_size(std::int64_t width, double bytes) {
    if (width > most_width || bytes > most_bytes) {
        throw Error({"LIMIT", "SIZE"},
                    "a packed image of width {} and {:.0f} bytes is over the limit of {} or {}",
                    width, bytes, most_width, most_bytes);
    }
}

Bits pack_bits(const Array& image, DType word) {
    check_image(image);
    const std::int64_t width = spatial_shape(image).back();
    Shape shape = as_planes(image).shape();
    shape.back() = divide_up(width, 8 * static_cast<std::int64_t>(size_of(word)));
    if (image.size() == 0) {
        return {from_planes(full(Scalar(word), shape), image.has_channels()), width};
    }
    const Array words(word, shape);
    check_packed_size(width, static_cast<double>(words.bytes()));
    const Array flags = cast(image, DType::boolean);
    Device* const device = choose_device(flags);
    const std::int64_t shares = row_count(shape) * divide_up(row_bytes(words), lanes_on(device));
    program_on(device).run("pack", &WordKernels::pack, shares, words, dense_rows(flags, device),
                           width, row_bytes(words));
    return {from_planes(words, image.has_channels()), width};
}

Array unpack_bits(const Bits& bits, DType type) {
    if (is_complex(type)) {
        throw Error({"VALUE", "TYPE"}, "an image cannot be {}", name_of(type));
    }
    const bool has_channels = bits.words.has_channels();
    if (bits.words.size() == 0) {
        return full(Scalar(type), bits.shape()).with_channels(has_channels);
    }
    check_packed_size(bits.width, static_cast<double>(bits.words.bytes()));
    Device* const device = choose_device(bits.shape().product(), DType::boolean, {&bits.words});
    const Array words = dense_rows(bits.words, device);
    Shape shape = words.shape();
    shape.back() = bits.width;
    const Array flags(DType::boolean, shape);
    const std::int64_t shares = row_count(shape) * divide_up(row_bytes(words), lanes_on(device));
    program_on(device).run("unpack", &WordKernels::unpack, shares, flags, words, bits.width,
                           row_bytes(words));
    const Array mask = from_planes(flags, has_channels);
    return type == DType::boolean ? mask : cast(mask, type) * Array(full_scale(type));
}

Canvas::Canvas(const Bits& image, const Dims& before, const Dims& after, HostCost cost)
    : device_(choose_device(image.words.size(), DType::uint32, {&image.words}, cost)),
      program_(program_on(device_)),
      type_(image.words.type()),
      has_channels_(image.words.has_channels()),
      width_(image.width),
      shape_(as_planes(image.words).shape()),
      strides_(shape_),
      axes_(DType::int32, {std::ssize(shape_), 3}) {
    check_packed_size(width_, static_cast<double>(image.words.bytes()));
    auto* const axes = axes_.writable_host_data<WordKernels::Margins>();
    const std::size_t first_spatial = has_channels_ ? 1 : 0;
    used_ = 1;
    for (std::size_t i = shape_.size(); i-- > 0;) {
        const bool is_row = i + 1 == shape_.size();
        const std::int64_t extent = is_row ? width_ : shape_[i];
        const bool is_spatial = i >= first_spatial;
        const std::int64_t lead = is_spatial ? before[i - first_spatial] : 0;
        const std::int64_t trail = is_spatial ? after[i - first_spatial] : 0;
        const std::int64_t padded = lead + extent + trail;
        if (is_row) {
            row_words_ = divide_up(padded, 32);
        }
        strides_[i] = used_;
        used_ *= is_row ? row_words_ : padded;
        check_packed_size(width_, 4 * static_cast<double>(used_));
        axes[i] = {static_cast<int>(extent), static_cast<int>(lead), static_cast<int>(padded)};
    }
    // An upload waits for the queue, so it goes before any launch.
    if (device_ != nullptr) {
        axes_.buffer(*device_);
    }
}

std::int64_t Canvas::lanes() const {
    return lanes_on(device_);
}

Array Canvas::extend(const Bits& image, const Boundary& boundary, bool flip) const {
    const std::int64_t rows = divide_up(used_ + 2 * cpu_lanes + 2, row_words_);
    const Array source = dense_rows(image.words, device_);
    const bool beyond = boundary.sample(DType::boolean).as<bool>();
    Array words(DType::uint32, {rows * row_words_});
    program_.run("extend", &WordKernels::extend, rows * divide_up(row_words_, lanes()), words,
                 source, axes_, shape_.size(), row_bytes(source), boundary.code(),
                 in_every_bit(beyond), in_every_bit(flip));
    return words;
}

Bits Canvas::trim(const Array& words, std::int64_t origin, bool flip) const {
    const Array result(type_, shape_);
    const std::int64_t shares = divide_up(row_bytes(result), 4 * lanes());
    program_.run("trim", &WordKernels::trim, row_count(shape_) * shares, result, words, axes_,
                 shape_.size(), row_bytes(result), origin, in_every_bit(flip));
    return {from_planes(result, has_channels_), width_};
}

}  // namespace pinion
