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

void leave_out_stuck_pixels(Array& image, Array& reference) {
    if (image.shape() != reference.shape()) {
        return;
    }
    const Array is_stuck = lone_pixels(image) && lone_pixels(reference);
    evaluate(is_stuck);
    if (!any_of(is_stuck)) {
        return;
    }
    const auto rest = brightness_to_match(where(is_stuck, std::nan(""), image));
    const auto other_rest = brightness_to_match(where(is_stuck, std::nan(""), reference));
    // If they are all that there is, they are the scene.
    if (rest && other_rest) {
        image = *rest;
        reference = *other_rest;
    }
}

}  // namespace pinion
