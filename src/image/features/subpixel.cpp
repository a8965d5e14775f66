#include <cmath>
#include <limits>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/operations/precision.hpp"
#include "array/reduce/reduce.hpp"
#include "array/reduce/statistics.hpp"
#include "array/shape/create.hpp"
#include "array/shape/views.hpp"
#include "image/features/features.hpp"
#include "image/image.hpp"

namespace pinion {
namespace {

// Where the parabola through three samples is highest, counted from the middle one.
Array vertex_of(const Array& before, const Array& middle, const Array& after) {
    return (after - before) / (2 * ((middle - before) + (middle - after)));
}

// For each peak, the least sample of its channel.
Array floors_of(const Array& image, const Array& places) {
    const Array samples = replace_nan(image, std::numeric_limits<double>::infinity());
    const Array least = flat(reduce(Reduction::minimum, samples, all_axes(spatial_rank(image))));
    const Array channels = layer(places, 1, places.extent(1) - 1);
    return to_host(elements_at(least, image.has_channels() ? channels : channels * 0));
}

}  // namespace

Array refine_peaks(const Array& image, const Array& coordinates) {
    if (coordinates.size() == 0) {
        return cast(coordinates, DType::float64);
    }
    evaluate(image);
    const Array places = to_host(coordinates);
    const Shape& shape = places.shape();
    const Array strides = vector_of(image.strides());
    const Array centres = along_axis(reduce(Reduction::sum, places * strides, {1}), 0, shape);
    const Array has_sides = places > 0 && places < vector_of(image.shape()) - 1 &&
                            positions(shape[1]) < static_cast<std::int64_t>(spatial_rank(image));
    const auto samples_at = [&](std::int64_t step) {
        return to_host(gather(image, centres + where(has_sides, step * strides, 0)));
    };
    const std::array samples{samples_at(-1), samples_at(0), samples_at(1)};
    const auto height_of = [&](std::size_t i, const Array& base) {
        return cast(precise_difference(samples[i], base), DType::float64);
    };
    const Array floors = along_axis(floors_of(image, places), 0, shape);
    const auto logarithm = [&](std::size_t i) { return apply(op::log, height_of(i, floors)); };

    // A Gaussian is a parabola in logarithms. Where a neighbour lies on the floor, none fits.
    const Array by_gaussian = vertex_of(logarithm(0), logarithm(1), logarithm(2));
    const Array by_parabola = vertex_of(height_of(0, samples[1]), 0, height_of(2, samples[1]));
    const Array shifts = where(apply(op::is_finite, by_gaussian), by_gaussian, by_parabola);
    return cast(places, DType::float64) + where(apply(op::is_finite, shifts), shifts, 0);
}

}  // namespace pinion
