#include "io/raster.hpp"

#include <algorithm>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "base/error.hpp"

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
    if (image.rank() == 3 && image.mark() == Mark::channels && image.extent(2) % 2 == 0) {
        throw Error({"VALUE", "SHAPE"},
                    "can't write {} channels as {}, where the last would be alpha: use TIFF, or "
                    "give channels=\"alpha\" if it is",
                    image.extent(2), limits.format);
    }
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

}  // namespace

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
