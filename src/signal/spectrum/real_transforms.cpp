#include "signal/spectrum/real_transforms.hpp"

#include <numbers>

#include "array/core/placement.hpp"
#include "array/fft/fft.hpp"
#include "array/operations/elementwise.hpp"
#include "array/shape/views.hpp"
#include "base/error.hpp"
#include "signal/samples.hpp"

namespace pinion::signals {
namespace {

// With fewer, the passes that separate the pairs cost more than half a transform saves.
constexpr std::int64_t least_paired_samples = std::int64_t{1} << 20;

// -i exp(-i pi k / half) / 2 for k from 0 to `half`. Sines of small angles make the ends and the
// middle exact.
Array half_turn(std::int64_t half, DType type) {
    const Array k = positions(half + 1);
    const auto sine = [&](const Array& steps) {
        const double angle = std::numbers::pi / static_cast<double>(2 * half);
        return apply(op::sin, cast(steps, type) * angle) * -0.5;
    };
    const std::array parts{sine(2 * minimum(k, half - k)), sine(half - 2 * k)};
    evaluate(parts);
    return complex_of(parts[0], parts[1]);
}

// The even and the odd samples are transformed together, as the parts of half as many complex
// ones. Their spectra are then told apart by their symmetry.
Array transform_in_pairs(const Array& rows) {
    const std::size_t last = rows.rank() - 1;
    const std::int64_t half = rows.extent(last) / 2;
    const Array pairs = complex_of(narrow(rows, last, 0, half, 2), narrow(rows, last, 1, half, 2));
    const Array both = fourier_transform(pairs, {-1}, Direction::forward);
    const Array first = narrow(both, last, 0, 1);
    const Array rising = joined({both, first}, last);
    const Array falling = apply(op::conj, joined({first, flip(both, {-1})}, last));
    return (rising + falling) * 0.5 + (rising - falling) * half_turn(half, rows.type());
}

Array from_positive_bins(const Array& bins, std::size_t axis, std::int64_t length) {
    const Array kept = narrow(bins, axis, 0, std::min(bins.extent(axis), length / 2 + 1));
    return fourier_transform(with_length(with_mirror_images(kept, axis, length), axis, length),
                             {static_cast<std::int64_t>(axis)}, Direction::inverse);
}

}  // namespace

Array real_transform(const Array& samples, std::size_t axis) {
    if (is_complex(samples.type())) {
        throw Error({"VALUE", "TYPE"}, "expected a real signal but got {}",
                    name_of(samples.type()));
    }
    const std::int64_t length = samples.extent(axis);
    if (length % 2 != 0 || samples.size() < least_paired_samples) {
        const Axes axes{static_cast<std::int64_t>(axis)};
        return narrow(fourier_transform(samples, axes, Direction::forward), axis, 0,
                      length / 2 + 1);
    }
    const std::size_t last = samples.rank() - 1;
    return swap_axes(transform_in_pairs(swap_axes(inexact(samples), axis, last)), axis, last);
}

Array inverse_real_transform(const Array& bins, std::size_t axis, std::int64_t length) {
    return apply(op::real, from_positive_bins(inexact(bins), axis, length));
}

Array analytic_signal(const Array& samples, std::size_t axis) {
    const std::int64_t length = samples.extent(axis);
    const Array bins = real_transform(samples, axis) * (1 / static_cast<double>(length));
    return from_positive_bins(bins, axis, length);
}

Array with_mirror_images(const Array& bins, std::size_t axis, std::int64_t length) {
    const Array k = positions(bins.extent(axis));
    return bins * spread_along(where(k == 0 || 2 * k == length, 1, 2), axis, bins);
}

Array bin_numbers(std::int64_t length) {
    const Array k = positions(length);
    return where(2 * k < length, k, k - length);
}

}  // namespace pinion::signals
