#include "image/motion/brightness.hpp"

#include <cmath>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/reduce/statistics.hpp"
#include "array/shape/rearrange.hpp"
#include "image/channels.hpp"

namespace pinion {
namespace {

// The pixels that are further from all their neighbours than those are from each other, both there
// and in the image at large.
Array lone_pixels(const Array& image) {
    Array highest = 0;
    Array lowest = 1;
    for (const std::int64_t axis : all_axes(image.rank())) {
        for (const std::int64_t step : {-1, 1}) {
            const Array neighbour = roll(image, {step}, {axis});
            highest = maximum(highest, neighbour);
            lowest = minimum(lowest, neighbour);
        }
    }
    const Array roughness = highest - lowest;
    const Array usual = mean(replace_nan(roughness, 0), all_axes(image.rank()));
    return maximum(image - highest, lowest - image) > maximum(roughness, 2 * usual);
}

// What is darkest in both, if it has one outline in both. That of a background moves with the
// scene.
Array outside_field(const Array& image, const Array& reference) {
    const Array is_dark = image == 0 && reference == 0;
    Array is_by_dark = is_dark;
    for (const std::int64_t axis : all_axes(image.rank())) {
        is_by_dark = is_by_dark || roll(is_dark, {-1}, {axis}) || roll(is_dark, {1}, {axis});
    }
    const Array is_rim = is_by_dark && !is_dark;
    const Array has_moved = is_rim && (image == 0 || reference == 0);
    const auto count = [](const Array& mask) {
        return reduce(Reduction::sum, mask, all_axes(mask.rank()));
    };
    constexpr int rim_per_moved_pixel = 10;
    return is_dark && rim_per_moved_pixel * count(has_moved) < count(is_rim);
}

}  // namespace

std::optional<Array> brightness_to_match(const Array& image) {
    if (image.size() == 0) {
        return std::nullopt;
    }
    Array samples = cast(without_alpha(image), working_type(image.type()));
    if (image.has_channels()) {
        samples = reduce(Reduction::sum, samples / samples.shape().back(), {-1});
    }
    const Extremes range = finite_extremes(samples, all_axes(samples.rank()));
    // Halves cannot overflow.
    const double low = range.least.item().as<double>() / 2;
    const double high = range.greatest.item().as<double>() / 2;
    if (!(high > low)) {
        return std::nullopt;
    }
    const Array levels = cast((samples / 2 - low) / (high - low), DType::float32);
    const Array brightness = where(apply(op::is_finite, levels), levels, std::nan(""));
    evaluate(brightness);
    return brightness.with_mark(Mark::none);
}

bool leave_out_fixed_pixels(Array& image, Array& reference) {
    if (image.shape() != reference.shape()) {
        return false;
    }
    const Array is_fixed =
        (lone_pixels(image) && lone_pixels(reference)) || outside_field(image, reference);
    evaluate(is_fixed);
    if (!any_of(is_fixed)) {
        return false;
    }
    const auto rest = brightness_to_match(where(is_fixed, std::nan(""), image));
    const auto other_rest = brightness_to_match(where(is_fixed, std::nan(""), reference));
    // If they are all that there is, they are the scene.
    if (!rest || !other_rest) {
        return false;
    }
    image = *rest;
    reference = *other_rest;
    return true;
}

}  // namespace pinion
