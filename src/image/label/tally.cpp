#include "image/label/tally.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include "array/core/placement.hpp"
#include "array/device/handwritten.hpp"
#include "array/operations/elementwise.hpp"
#include "array/scan/accumulation.hpp"
#include "base/arithmetic.hpp"
#include "image/label/bits.cl.hpp"
#include "image/label/tally.cl.hpp"
#include "image/label/tally_samples.cl.hpp"
#include "image/label/tally_shapes.cl.hpp"

namespace pinion {
namespace {

// The launches of tally.cl, for a table with `sums` and `maxes` columns.
class Walk {
public:
    Walk(Device& device, const Array& labels)
        : device_(device),
          labels_(dense_on_device(labels, device)),
          group_(tile_group_size(device)),
          steps_(device.is_cpu() ? 8192 : 16),
          pitch_(device.is_cpu() ? 1 : pitch_of(labels.shape())) {}

    Defines defines(const Array& sums, const Array& maxes) const {
        constexpr std::size_t cache_bytes = 24 << 10;
        const std::size_t slot_bytes =
            (sums.bytes() + maxes.bytes()) / static_cast<std::size_t>(sums.extent(0)) + 4;
        const std::size_t slots = std::min<std::size_t>(cache_bytes / slot_bytes, 256);
        Defines defines;
        defines.add("GROUP", group_)
            .add("SUMS", sums.extent(1))
            .add("MAXES", maxes.extent(1))
            .add("MAX_BITS", 8 * static_cast<long long>(size_of(maxes.type())))
            .add("SLOTS", static_cast<long long>(std::bit_floor(slots)))
            .add("STEPS", steps_);
        return defines.add(bits_cl).add(tally_cl);
    }

    void launch(const Kernel& kernel, const Array& sums, const Array& maxes,
                std::initializer_list<KernelArg> source) const {
        std::vector<KernelArg> arguments{
            sums.output(device_), maxes.output(device_), labels_.input(device_),
            static_cast<cl_int>(labels_.size()), static_cast<cl_uint>(pitch_)};
        arguments.insert(arguments.end(), source);
        const std::int64_t items = divide_up(labels_.size(), chunk * steps_ * pitch_) * pitch_;
        device_.launch(kernel, group_range(divide_up(items, group_), group_), arguments);
    }

private:
    static constexpr std::int64_t chunk = 16;

    // The chunks in a row, unless rows are so long that a work-item would have few steps.
    std::int64_t pitch_of(const Shape& shape) const {
        const std::int64_t row = std::min(shape.back(), shape.product() / steps_);
        return std::max<std::int64_t>((row + chunk / 2) / chunk, 1);
    }

    Device& device_;
    Array labels_;
    std::int64_t group_;
    std::int64_t steps_;
    std::int64_t pitch_;
};

void shapes_on_device(Device& device, const Array& labels, const ShapeTally& tally) {
    clear_on_device(tally.sums, device);
    clear_on_device(tally.bounds, device);
    std::array<cl_uint, max_rank> extents{};
    std::copy(labels.shape().begin(), labels.shape().end(), extents.begin());
    const Walk walk(device, labels);
    Defines defines = walk.defines(tally.sums, tally.bounds);
    defines.add("RANK", static_cast<long long>(labels.rank()));
    walk.launch(device.kernel(tally_shapes_cl, "tally_shapes", defines), tally.sums, tally.bounds,
                {KernelArg::borrowed(extents.data(), sizeof(extents))});
}

void shapes_on_host(const Array& labels, const ShapeTally& tally) {
    const Array dense = dense_on_host(labels);
    const auto* const pixels = dense.host_data<std::int32_t>();
    auto* const all_sums = tally.sums.writable_host_data<std::uint64_t>();
    auto* const all_bounds = tally.bounds.writable_host_data<std::int32_t>();
    std::fill_n(all_sums, tally.sums.size(), 0);
    std::fill_n(all_bounds, tally.bounds.size(), 0);

    const std::size_t rank = labels.rank();
    std::array<std::int32_t, max_rank> at{};
    for (const std::int32_t label : std::span(pixels, static_cast<std::size_t>(labels.size()))) {
        if (label != 0) {
            std::uint64_t* const sums = all_sums + (label - 1) * tally.sums.extent(1);
            std::int32_t* const bounds = all_bounds + (label - 1) * tally.bounds.extent(1);
            ++sums[0];
            for (std::size_t i = 0; i < rank; ++i) {
                sums[1 + i] += static_cast<std::uint64_t>(at[i]);
                for (std::size_t j = i; j < rank; ++j) {
                    sums[1 + rank + i * rank + j] +=
                        static_cast<std::uint64_t>(std::int64_t{at[i]} * at[j]);
                }
                bounds[i] = std::max(bounds[i], at[i]);
                bounds[rank + i] = std::max(bounds[rank + i], far_end - at[i]);
            }
        }
        for (std::size_t axis = rank; axis-- > 0 && ++at[axis] == labels.extent(axis);) {
            at[axis] = 0;
        }
    }
}

SampleTally new_sample_tally(DType type, const Shape& shape) {
    return {{total_type(type), shape}, {type, shape}, {type, shape}};
}

SampleTally samples_on_device(Device& device, const Array& labels, std::int64_t count,
                              const Array& samples) {
    const DType type = samples.type();
    const bool is_real = !is_exact(type);
    const std::int64_t channels = samples.extent(1);
    const Array input = dense_on_device(samples, device);
    const Array sums(DType::int64, {count, is_real ? 2 : 1});
    const Array maxes(size_of(type) == 8 ? DType::uint64 : DType::uint32, {count, 2});
    const Walk walk(device, labels);
    Defines defines = walk.defines(sums, maxes);
    defines.add("T", opencl_name(type))
        .add("TOTAL", opencl_name(total_type(type)))
        .add("IS_REAL", is_real ? 1 : 0);

    SampleTally tally = new_sample_tally(type, {count, channels});
    for (std::int64_t channel = 0; channel < channels; ++channel) {
        clear_on_device(sums, device);
        clear_on_device(maxes, device);
        for (cl_int pass = 0; pass < (is_real ? 2 : 1); ++pass) {
            walk.launch(device.kernel(tally_samples_cl, "tally_samples", defines), sums, maxes,
                        {input.input(device), channels, channel, pass});
        }
        device.launch(
            device.kernel(tally_samples_cl, "decode_samples", defines),
            Range::covering(static_cast<std::size_t>(count), device.group_size(128)),
            {tally.sum.output(device), tally.minimum.output(device), tally.maximum.output(device),
             sums.input(device), maxes.input(device), count, channels, channel});
    }
    return tally;
}

// `Wide` holds every sample.
template <class Wide>
SampleTally samples_on_host(const Array& labels, std::int64_t count, const Array& samples) {
    const Array dense_labels = dense_on_host(labels);
    const Array wide = dense_on_host(cast(samples, dtype_of<Wide>()));
    const auto* const pixels = dense_labels.host_data<std::int32_t>();
    const std::int64_t channels = samples.extent(1);
    const SampleTally tally = new_sample_tally(wide.type(), {count, channels});
    auto* const sum = tally.sum.writable_host_data<HostTotal<Wide>>();
    auto* const least = tally.minimum.writable_host_data<Wide>();
    auto* const greatest = tally.maximum.writable_host_data<Wide>();
    std::fill_n(sum, count * channels, 0);
    std::fill_n(least, count * channels, 0);
    std::fill_n(greatest, count * channels, 0);

    std::vector<bool> is_seen(static_cast<std::size_t>(count) + 1);
    const Wide* pixel = wide.host_data<Wide>();
    for (std::int64_t i = 0; i < samples.extent(0); ++i, pixel += channels) {
        const auto label = static_cast<std::size_t>(pixels[i]);
        for (std::int64_t channel = 0; label != 0 && channel < channels; ++channel) {
            const std::int64_t cell = (pixels[i] - 1) * channels + channel;
            const Wide value = pixel[channel];
            const bool prevails = !is_seen[label] || std::isnan(value);
            sum[cell] += static_cast<HostTotal<Wide>>(value);
            least[cell] = prevails || value < least[cell] ? value : least[cell];
            greatest[cell] = prevails || value > greatest[cell] ? value : greatest[cell];
        }
        is_seen[label] = true;
    }
    return {cast(tally.sum, total_type(samples.type())), cast(tally.minimum, samples.type()),
            cast(tally.maximum, samples.type())};
}

}  // namespace

ShapeTally tally_shapes(const Array& labels, std::int64_t count) {
    const auto rank = static_cast<std::int64_t>(labels.rank());
    ShapeTally tally{{DType::int64, {count, 1 + rank + rank * rank}},
                     {DType::int32, {count, 2 * rank}}};
    if (Device* const device = choose_device(labels)) {
        with_fitting_groups([&] { shapes_on_device(*device, labels, tally); });
    } else {
        shapes_on_host(labels, tally);
    }
    return tally;
}

SampleTally tally_samples(const Array& labels, std::int64_t count, const Array& samples) {
    const DType type = samples.type();
    Device* const device = choose_device(samples.size(), type, {&labels, &samples});
    if (device != nullptr &&
        (size_of(type) < 8 || device->info().has_extension("cl_khr_int64_extended_atomics"))) {
        return with_fitting_groups(
            [&] { return samples_on_device(*device, labels, count, samples); });
    }
    if (!is_exact(type)) {
        return samples_on_host<double>(labels, count, samples);
    }
    return total_type(type) == DType::int64
               ? samples_on_host<std::int64_t>(labels, count, samples)
               : samples_on_host<std::uint64_t>(labels, count, samples);
}

}  // namespace pinion
