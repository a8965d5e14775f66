#include "signal/spectrum/spectra.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "array/core/placement.hpp"
#include "array/fft/fft.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/shape/create.hpp"
#include "array/shape/views.hpp"
#include "array/sort/quantile.hpp"
#include "base/error.hpp"
#include "signal/spectrum/power_sums.hpp"
#include "signal/spectrum/real_transforms.hpp"

namespace pinion::signals {
namespace {

// The samples in a batch of segments, where only their total is wanted.
constexpr std::int64_t batch_size = std::int64_t{1} << 25;

// A view with the channels first, and then an axis for the segments and one for their samples.
Array segments_of(const Array& samples, std::size_t axis, const Segmenting& segmenting) {
    const std::size_t last = samples.rank() - 1;
    return in_segments(move_axis(inexact(samples), axis, last), last, std::ssize(segmenting.window),
                       segmenting.hop);
}

// Scaling the window gives each bin its units, and keeps the squares within range.
Array scaled_window(const Segmenting& segmenting) {
    Numbers window = segmenting.window;
    const double size =
        segmenting.is_density
            ? std::sqrt(segmenting.rate *
                        std::inner_product(window.begin(), window.end(), window.begin(), 0.0))
            : std::abs(std::accumulate(window.begin(), window.end(), 0.0));
    if (size == 0) {
        throw Error({"VALUE", "RANGE"}, "the window must not add up to 0");
    }
    for (double& height : window) {
        height /= size;
    }
    return vector_of(window);
}

Array transforms_of(const Array& segments, const Segmenting& segmenting) {
    const std::size_t last = segments.rank() - 1;
    const Array level =
        segmenting.trend ? without_trend(segments, last, *segmenting.trend) : segments;
    const Array tapered = level * spread_along(scaled_window(segmenting), last, level);
    const Array padded = with_length(tapered, last, segmenting.length);
    return segmenting.is_one_sided ? real_transform(padded, last)
                                   : fourier_transform(padded, {-1}, Direction::forward);
}

Array powers_of(const Array& segments, const Segmenting& segmenting) {
    const Array bins = transforms_of(segments, segmenting);
    return square(apply(op::real, bins)) + square(apply(op::imag, bins));
}

Array total_power(const Array& segments, const Segmenting& segmenting) {
    Device* device = choose_device(segments, HostCost{40});
    if (device != nullptr && suits_power_sums(*device, segments.type(), segmenting.length)) {
        const Array sums = power_sums(*device, segments, scaled_window(segmenting),
                                      segmenting.length, segmenting.trend);
        const std::int64_t bins =
            segmenting.is_one_sided ? segmenting.length / 2 + 1 : segmenting.length;
        return narrow(sums, sums.rank() - 1, 0, bins);
    }
    const std::size_t axis = segments.rank() - 2;
    const std::int64_t count = segments.extent(axis);
    const std::int64_t channels = segments.size() / count / segments.shape().back();
    const std::int64_t batch = std::max<std::int64_t>(
        batch_size / segmenting.length / std::max<std::int64_t>(channels, 1), 1);
    Array total = 0.0;
    for (std::int64_t first = 0; first < count; first += batch) {
        const Array some = narrow(segments, axis, first, std::min(batch, count - first));
        total = total + reduce(Reduction::sum, powers_of(some, segmenting), {-2});
        evaluate(total);
    }
    return total;
}

// From powers that have the frequencies last.
Array finished(const Array& powers, std::size_t axis, const Segmenting& segmenting) {
    const std::size_t last = powers.rank() - 1;
    return move_axis(
        segmenting.is_one_sided ? with_mirror_images(powers, last, segmenting.length) : powers,
        last, axis);
}

// The expected median of `count` exponential variables whose mean is 1.
double median_bias(std::int64_t count) {
    double bias = 1;
    for (std::int64_t k = 2; k < count; k += 2) {
        bias += 1 / static_cast<double>(k + 1) - 1 / static_cast<double>(k);
    }
    return bias;
}

}  // namespace

Array Segmenting::frequencies() const {
    const Array bins = is_one_sided ? positions(length / 2 + 1) : bin_numbers(length);
    return bins * rate / static_cast<double>(length);
}

Array Segmenting::times(std::int64_t samples) const {
    return (positions(count_in(samples)) * hop + static_cast<double>(window.size()) / 2) / rate;
}

Array segment_transforms(const Array& samples, std::size_t axis, const Segmenting& segmenting) {
    const Array bins = transforms_of(segments_of(samples, axis, segmenting), segmenting);
    return move_axis(bins, bins.rank() - 1, axis);
}

Array segment_powers(const Array& samples, std::size_t axis, const Segmenting& segmenting) {
    return finished(powers_of(segments_of(samples, axis, segmenting), segmenting), axis,
                    segmenting);
}

Array mean_power(const Array& samples, std::size_t axis, const Segmenting& segmenting) {
    const auto count = static_cast<double>(segmenting.count_in(samples.extent(axis)));
    const Array total = total_power(segments_of(samples, axis, segmenting), segmenting);
    return finished(total / count, axis, segmenting);
}

Array median_power(const Array& samples, std::size_t axis, const Segmenting& segmenting) {
    const Array powers = powers_of(segments_of(samples, axis, segmenting), segmenting);
    const double bias = median_bias(segmenting.count_in(samples.extent(axis)));
    return finished(median(powers, {-2}, Nans::propagate) / bias, axis, segmenting);
}

}  // namespace pinion::signals
