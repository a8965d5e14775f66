#include "io/samples.hpp"

#include <algorithm>
#include <cmath>

#include "array/core/placement.hpp"
#include "array/host/map.hpp"
#include "base/error.hpp"

namespace pinion {

void swap_byte_order(const Array& array) {
    std::byte* const first = array.writable_host_bytes();
    const std::size_t bytes = array.bytes();
    with_unsigned(size_of(part_type(array.type())), [&](auto word) {
        for (std::size_t at = 0; at < bytes; at += sizeof word) {
            std::reverse(first + at, first + at + sizeof word);
        }
    });
}

void normalise_truths(const Array& truths) {
    auto* const first = truths.writable_host_data<std::uint8_t>();
    std::transform(first, first + truths.size(), first,
                   [](std::uint8_t byte) { return byte != 0; });
}

void convert_samples(DType from, const void* source, DType to, void* target, std::size_t count) {
    cast_loop(from, to)(target, &source, count);
}

std::vector<double> numbers_in(const Array& array) {
    const Array dense = dense_on_host(array);
    std::vector<double> numbers(dense.size());
    convert_samples(dense.type(), dense.host_bytes(), DType::float64, numbers.data(),
                    numbers.size());
    return numbers;
}

void SampleScale::convert(DType from, const std::byte* source, DType to, std::byte* target,
                          std::size_t count) const {
    if (!changes_values() && std::isinf(least) && std::isinf(greatest)) {
        convert_samples(from, source, to, target, count);
        return;
    }
    std::array<double, 1024> block{};
    for (std::size_t start = 0; start < count; start += block.size()) {
        const std::size_t length = std::min(block.size(), count - start);
        convert_samples(from, source + start * size_of(from), DType::float64, block.data(), length);
        for (double& value : block) {
            value = std::clamp(value, least, greatest) * slope + intercept;
        }
        convert_samples(DType::float64, block.data(), to, target + start * size_of(to), length);
    }
}

Array SampleScale::applied_to(const Array& samples) const {
    if (!changes_values()) {
        return samples;
    }
    const Array values(inexact_type(samples.type()), samples.shape());
    convert(samples.type(), samples.host_bytes(), values.type(), values.writable_host_bytes(),
            samples.size());
    return values.with_channels_of(samples);
}

void check_samples_fit(const Array& samples, DType type, std::string_view advice) {
    const DType from = samples.type();
    if (kind_of(type) != Kind::integer || is_complex(from) || promote(from, type) == type) {
        return;
    }
    const double span = std::ldexp(1.0, static_cast<int>(8 * size_of(type)));
    const double least = is_signed(type) ? -span / 2 : 0;
    const std::byte* const end = samples.host_bytes() + samples.bytes();
    for (const std::byte* at = samples.host_bytes(); at != end; at += size_of(from)) {
        const Scalar sample(from, at);
        const double whole = std::trunc(sample.as<double>());
        if (!(is_exact(from) ? sample.fits(type) : whole >= least && whole < least + span)) {
            throw Error({"VALUE", "RANGE"}, "it holds {}, which does not fit in {}: {}",
                        sample.as<double>(), name_of(type), advice);
        }
    }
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

}  // namespace pinion
