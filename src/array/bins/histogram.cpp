#include "array/bins/histogram.hpp"

#include <algorithm>
#include <bit>

#include "array/bins/edges.hpp"
#include "array/bins/histogram.cl.hpp"
#include "array/core/dispatch.hpp"
#include "array/core/placement.hpp"
#include "array/device/handwritten.hpp"
#include "array/device/macros.cl.hpp"
#include "array/operations/elementwise.hpp"
#include "array/operations/precision.hpp"
#include "array/shape/views.hpp"
#include "array/sort/key.hpp"
#include "base/arithmetic.hpp"
#include "base/bounds.hpp"
#include "base/error.hpp"

namespace pinion {
namespace {

constexpr std::int64_t byte_values = 256;

struct Bins {
    std::int64_t count = 0;
    // Absent if each element is the number of its bin.
    std::optional<Array> thresholds;
    // The range that the bins would cover if they were equally wide.
    Interval range;

    std::int64_t reachable() const { return thresholds ? thresholds->size() - 1 : count; }
};

template <class T>
void count_elements(const Array& elements, const Bins& bins, std::int64_t channels,
                    std::int64_t* counts) {
    const T* const in = elements.host_data<T>();
    const T* const first = bins.thresholds ? bins.thresholds->host_data<T>() : nullptr;
    const T* const last = first != nullptr ? first + bins.reachable() : nullptr;
    const std::int64_t size = elements.size();
    for (std::int64_t pixel = 0; pixel < size; pixel += channels) {
        for (std::int64_t channel = 0; channel < channels; ++channel) {
            const T element = in[pixel + channel];
            if (first == nullptr) {
                ++counts[convert<std::int64_t>(element) * channels + channel];
            } else if (element >= *first && element <= *last) {
                ++counts[(std::upper_bound(first, last, element) - first - 1) * channels + channel];
            }
        }
    }
}

void count_on_host(const Array& elements, const Bins& bins, const Array& result) {
    auto* const counts = result.writable_host_data<std::int64_t>();
    std::fill_n(counts, result.size(), 0);
    if (bins.reachable() <= 0) {
        return;
    }
    dispatch(elements.type(), [&]<class T>() {
        if constexpr (IntegerElement<T> || std::is_floating_point_v<T>) {
            count_elements<T>(dense_on_host(elements), bins, channel_count(elements), counts);
        }
    });
}

// More than this for each group would leave a GPU too few groups.
std::size_t fast_counter_bytes(const Device& device) {
    return std::min<std::size_t>(device.info().local_memory, 32768);
}

// A GPU reads the array once for each window of counters that fits in local memory. That beats
// global atomics, which crawl when many elements are equal, as in a 16-bit image's background.
std::int64_t counter_windows(const Device& device, std::int64_t slots) {
    constexpr std::int64_t most_windows = 32;
    const auto fitting = static_cast<std::int64_t>(fast_counter_bytes(device) / sizeof(cl_uint));
    const std::int64_t windows = divide_up(slots, fitting);
    return device.is_cpu() || windows > most_windows ? 1 : windows;
}

// A GPU has 32 banks. On a CPU
// copies only keep equal neighbours from waiting for each other, and are worth no cache misses.
std::int64_t counter_copies(const Device& device, std::int64_t slots) {
    const std::size_t bytes = static_cast<std::size_t>(slots) * sizeof(cl_uint);
    const std::size_t room = device.info().local_memory;
    const std::size_t fitting = std::bit_floor(fast_counter_bytes(device) / bytes);
    if (device.is_cpu()) {
        return bytes > room ? 0 : static_cast<std::int64_t>(std::clamp<std::size_t>(fitting, 1, 4));
    }
    return static_cast<std::int64_t>(std::min<std::size_t>(fitting, 32));
}

// Every group pays for clearing and merging its counters, so groups are as large as they can be,
// and only enough to fill the device.
constexpr std::int64_t items_per_compute_unit = 1024;

std::int64_t counting_group_size(const Device& device) {
    return device.is_cpu() ? 1
                           : static_cast<std::int64_t>(device.group_size(items_per_compute_unit));
}

std::int64_t group_span(const Device& device, std::int64_t size, std::int64_t counters,
                        std::int64_t windows) {
    const std::int64_t group = counting_group_size(device);
    const std::int64_t groups = static_cast<std::int64_t>(device.info().compute_units) *
                                (device.is_cpu() ? 4 : items_per_compute_unit / group);
    const std::int64_t spans = std::max<std::int64_t>(groups / windows, 1);
    constexpr std::int64_t step = 4096;
    constexpr std::int64_t longest = std::int64_t{1} << 30;
    return divide_up(std::min(std::max(divide_up(size, spans), counters), longest), step) * step;
}

void count_on_device(Device& device, const Array& elements, const Bins& bins, const Array& result) {
    const std::int64_t slots = bins.reachable() * channel_count(elements);
    const std::int64_t windows = counter_windows(device, slots);
    const std::int64_t window = divide_up(slots, windows);
    const std::int64_t copies = counter_copies(device, window);
    const std::int64_t span = group_span(device, elements.size(), slots * copies, windows);
    const std::int64_t group = counting_group_size(device);
    const std::int64_t merge_group = tile_group_size(device);
    const std::int64_t merge_width = std::min<std::int64_t>(merge_group, 8);
    Defines defines;
    defines.add("T", opencl_name(elements.type()))
        .add("UNSIGNED", bits_name(elements.type()))
        .add("AS_T", fmt::format("as_{}", opencl_name(elements.type())))
        .add("IS_REAL", is_exact(elements.type()) ? 0 : 1)
        .add("CHANNELS", channel_count(elements))
        .add("COPIES", copies)
        .add("WINDOWED", windows > 1 ? 1 : 0)
        .add("BY_VALUE", bins.thresholds ? 0 : 1)
        .add("USES_PTX", runs_ptx(device) ? 1 : 0)
        .add("GROUP", group)
        .add("MERGE_GROUP", merge_group)
        .add("MERGE_WIDTH", merge_width)
        .add(macros_cl);

    const double slope = static_cast<double>(bins.count) / (bins.range.high - bins.range.low);
    const double least = bins.thresholds ? bins.thresholds->item().as<double>() : 0;
    const Array input = dense_on_device(elements, device);
    const std::int64_t groups = divide_up(input.size(), span);
    const Array tables = copies > 0 ? Array(DType::uint32, {groups, slots}) : result;
    if (copies == 0) {
        clear_on_device(result, device);
    }
    const auto counters = static_cast<std::size_t>(std::max<std::int64_t>(window * copies, 1));
    device.launch(device.kernel(histogram_cl, "count_in_bins", defines),
                  group_range(groups * windows, group),
                  {tables.output(device), input.input(device), input.size(),
                   static_cast<cl_uint>(span), bins.thresholds.value_or(input).buffer(device),
                   static_cast<cl_uint>(bins.reachable()), static_cast<cl_uint>(windows),
                   static_cast<float>(slope), static_cast<float>((least - bins.range.low) * slope),
                   KernelArg::local_memory(counters * sizeof(cl_uint))});
    if (copies > 0) {
        device.launch(
            device.kernel(histogram_cl, "merge_tables", defines),
            group_range(divide_up(result.size(), merge_width), merge_group),
            {result.output(device), static_cast<cl_uint>(result.size()), tables.input(device),
             static_cast<cl_uint>(groups), static_cast<cl_uint>(slots)});
    }
}

Array count(const Array& elements, const Bins& bins) {
    const Array result(DType::int64, elements.has_channels()
                                         ? Shape{bins.count, channel_count(elements)}
                                         : Shape{bins.count});
    Device* const device = elements.size() > 0 && bins.reachable() > 0
                               ? choose_device(elements, HostCost{20})
                               : nullptr;
    if (device != nullptr) {
        with_fitting_groups([&] { count_on_device(*device, elements, bins, result); });
    } else {
        count_on_host(elements, bins, result);
    }
    return result.with_channels_of(elements);
}

Array count_between(const Array& array, const std::vector<Edge>& edges) {
    const Array elements = array.type() == DType::boolean ? cast(array, DType::uint8) : array;
    return count(elements, {static_cast<std::int64_t>(edges.size()) - 1,
                            thresholds(edges, elements.type()),
                            {edges.front().nearest, edges.back().nearest}});
}

void check_bins(const Array& array, std::int64_t bins) {
    require_order(array.type(), "make a histogram of");
    check_bin_count(bins, most_bins / std::max<std::int64_t>(channel_count(array), 1));
}

Ends default_range(const Array& array) {
    if (array.type() == DType::boolean) {
        return {Scalar(0), Scalar(2)};
    }
    if (array.type() == DType::uint8) {
        return {Scalar(0), Scalar(byte_values)};
    }
    if (array.size() == 0) {
        return {Scalar(0), Scalar(1)};
    }
    evaluate(array);
    const auto [least, greatest] = least_and_greatest(array);
    const Ends range{least, greatest};
    if (!std::isfinite(range.low.as<double>()) || !std::isfinite(range.high.as<double>())) {
        throw Error({"VALUE", "RANGE"}, "a histogram of NaN or infinite values needs a range");
    }
    return range;
}

}  // namespace

Array histogram(const Array& array, std::optional<std::int64_t> bins,
                std::optional<Interval> range) {
    if (!range) {
        return histogram_within(array, bins, std::nullopt);
    }
    // Past 2^53 the ends are rounded integers, so the elements must be rounded as they were.
    const bool is_rounded =
        has_more_digits_than_float64(array.type()) && std::max(-range->low, range->high) >= 0x1p53;
    return histogram_within(is_rounded ? cast(array, DType::float64) : array, bins,
                            Ends{Scalar(range->low), Scalar(range->high)});
}

Array histogram_within(const Array& array, std::optional<std::int64_t> bins,
                       const std::optional<Ends>& range) {
    const std::int64_t bin_count = bins.value_or(array.type() == DType::boolean ? 2 : byte_values);
    check_bins(array, bin_count);
    const Ends ends = range ? *range : default_range(array);
    const Edge low = edge_at(ends.low);
    const Edge high = edge_at(ends.high);
    if (!std::isfinite(low.nearest) || !std::isfinite(high.nearest) || low > high) {
        throw Error({"VALUE", "RANGE"}, "bad range \"{} {}\": must be finite and rising",
                    ends.low.as<double>(), ends.high.as<double>());
    }
    if (array.type() == DType::uint8 && bin_count == byte_values && low.nearest == 0 &&
        high.nearest == byte_values) {
        return count_values(array, byte_values);
    }
    return count_between(array, even_edges(bin_count, low, high, array.type()));
}

Array count_values(const Array& array, std::int64_t bins) {
    check_bins(array, bins);
    return count(array, {bins, std::nullopt, {0, static_cast<double>(bins)}});
}

Array histogram_between(const Array& array, const Array& edges) {
    const Array vector = as_vector(edges, "the array of edges");
    if (vector.size() < 2) {
        throw Error({"VALUE", "SHAPE"}, "bins need 2 edges or more, but got {}", vector.size());
    }
    check_bins(array, vector.size() - 1);
    require_order(vector.type(), "divide bins at");
    const Array dense = dense_on_host(vector);
    std::vector<Edge> values;
    for (std::size_t byte = 0; byte < dense.bytes(); byte += size_of(dense.type())) {
        values.push_back(edge_at(Scalar(dense.type(), dense.host_bytes() + byte)));
    }
    const auto falls = [](Edge a, Edge b) { return !(a <= b); };
    if (std::adjacent_find(values.begin(), values.end(), falls) != values.end()) {
        throw Error({"VALUE", "RANGE"}, "the edges of bins must be in rising order");
    }
    return count_between(array, values);
}

void check_bin_count(std::int64_t bins, std::int64_t most) {
    check_at_least("number of bins", bins, 1);
    if (bins > most) {
        throw Error({"LIMIT", "SIZE"}, "too many bins: {} is over the limit of {}", bins, most);
    }
}

}  // namespace pinion
