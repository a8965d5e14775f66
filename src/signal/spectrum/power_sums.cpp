#include "signal/spectrum/power_sums.hpp"

#include <algorithm>
#include <bit>

#include "array/core/placement.hpp"
#include "array/device/handwritten.hpp"
#include "array/device/macros.cl.hpp"
#include "array/fft/host.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/shape/create.hpp"
#include "array/shape/views.hpp"
#include "base/error.hpp"
#include "signal/spectrum/power_sums.cl.hpp"

namespace pinion::signals {
namespace {

// With more rounds, a group's running sums would lose digits.
constexpr std::int64_t most_rounds = 128;

// Their product is the length, unless that has a larger prime factor.
std::vector<std::int64_t> radices_for(std::int64_t length) {
    std::vector<std::int64_t> radices;
    for (const std::int64_t radix : {4, 2, 3, 5, 7}) {
        for (; length % radix == 0; length /= radix) {
            radices.insert(radices.begin(), radix);
        }
    }
    return length == 1 ? radices : std::vector<std::int64_t>();
}

// How many transforms a group works on side by side; 0 if not even one fits.
std::int64_t lanes_for(const Device& device, DType type, std::int64_t length) {
    // A CPU's driver keeps local memory, and the sums, on a thread's stack.
    const std::size_t memory = std::min<std::size_t>(device.info().local_memory, 1 << 19);
    const auto bytes = static_cast<std::size_t>(round_up(length, 16)) * 2 * size_of(type);
    const std::size_t wanted = device.is_cpu() ? 32 / size_of(type) : 1;
    return static_cast<std::int64_t>(std::min(wanted, std::bit_floor((memory - 256) / bytes)));
}

// Where the kernel leaves each bin, and then where it leaves that of the opposite frequency.
Array bin_places(std::int64_t length) {
    const std::vector<std::int64_t> radices = radices_for(length);
    Array table(DType::int64, {2, length});
    auto* const places = table.writable_host_data<std::int64_t>();
    places[0] = 0;
    std::int64_t known = 1;
    for (const std::int64_t radix : radices) {
        const std::int64_t gap = length / known / radix;
        for (std::int64_t bin = known; bin < known * radix; ++bin) {
            places[bin] = places[bin - known] + gap;
        }
        known *= radix;
    }
    places[length] = 0;
    std::reverse_copy(places + 1, places + length, places + length + 1);
    return table;
}

const Kernel& power_kernel(Device& device, DType type, std::int64_t length, std::int64_t group,
                           int trend_terms) {
    const std::vector<std::int64_t> radices = radices_for(length);
    std::string passes;
    for (std::int64_t span = length; const std::int64_t radix : radices) {
        passes += fmt::format("PASS({}, {}) ", radix, span);
        span /= radix;
    }
    const std::int64_t lanes = lanes_for(device, type, length);
    Defines defines;
    defines.add("T", opencl_name(type))
        .add("V", fmt::format("{}{}", opencl_name(type), lanes > 1 ? std::to_string(lanes) : ""))
        .add("LANES", lanes)
        .add("LENGTH", length)
        .add("PASSES", passes)
        .add("MOST_RADIX", std::max<std::int64_t>(radices.front(), 4))
        .add("TREND", trend_terms)
        .add("GROUP", group)
        .add(macros_cl);
    return device.kernel(power_sums_cl, "sum_powers", defines);
}

}  // namespace

bool suits_power_sums(const Device& device, DType type, std::int64_t length) {
    return !is_complex(type) && !radices_for(length).empty() && lanes_for(device, type, length) > 0;
}

Array power_sums(Device& device, const Array& segments, const Array& window, std::int64_t length,
                 std::optional<TrendKind> trend) {
    const DType type = segments.type();
    const std::size_t last = segments.rank() - 1;
    const std::int64_t count = segments.extent(last - 1);
    const std::int64_t channels = segments.size() / count / window.size();
    // These go first, since an upload waits for the kernels before it.
    const Array taper = dense_on_device(cast(window, type), device);
    const Array roots =
        dense_on_device(roots_of_unity(length, complex_type(type), Direction::forward), device);
    const Array places = dense_on_device(bin_places(length), device);

    std::vector<Array> terms;
    if (trend) {
        const Trend line = trend_of(segments, last, *trend);
        terms.push_back(dense_on_device(line.level, device));
        if (line.slope) {
            terms.push_back(dense_on_device(*line.slope, device));
        }
    }
    const auto trend_terms = static_cast<int>(terms.size());
    terms.resize(2, taper);

    const std::size_t butterflies = std::bit_floor(static_cast<std::size_t>(length) / 8);
    const auto group = static_cast<std::int64_t>(
        device.is_cpu() ? 1 : device.group_size(std::clamp<std::size_t>(butterflies, 32, 256)));
    const std::int64_t all_rounds = divide_up(count, 2 * lanes_for(device, type, length));
    const auto wanted_groups = static_cast<std::int64_t>(device.info().compute_units) * 32;
    const std::int64_t rounds =
        std::clamp<std::int64_t>(channels * all_rounds / wanted_groups, 1, most_rounds);
    const std::int64_t groups = divide_up(all_rounds, rounds);
    const Array partial(type, {channels, groups, length});
    device.launch(power_kernel(device, type, length, group, trend_terms),
                  group_range(channels * groups, group),
                  {partial.output(device), segments.input(device), terms[0].input(device),
                   terms[1].input(device), taper.input(device), roots.input(device),
                   static_cast<cl_uint>(window.size()), segments.storage().count() / channels,
                   segments.strides()[last - 1], count, groups, static_cast<cl_int>(rounds)});

    // The powers of a pair at opposite frequencies add up to twice those of its two segments.
    const Array sums = reduce(Reduction::sum, partial, {1});
    const Array rows = insert_axis(positions(channels) * length, 1);
    const auto at = [&](std::int64_t side) { return gather(sums, rows + layer(places, 0, side)); };
    Shape shape = segments.shape();
    shape.erase(last);
    shape.back() = length;
    return reshape((at(0) + at(1)) * 0.5, shape);
}

}  // namespace pinion::signals
