#include "image/linear/features.hpp"

#include <algorithm>
#include <limits>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/scan/cumulative.hpp"
#include "array/shape/create.hpp"
#include "array/shape/views.hpp"
#include "base/error.hpp"
#include "image/channels.hpp"
#include "image/checks.hpp"
#include "image/image.hpp"

namespace pinion {
namespace {

void check_pattern(const Array& image, const Array& pattern) {
    if (is_complex(pattern.type())) {
        throw Error({"VALUE", "TYPE"}, "a template cannot be {}", name_of(pattern.type()));
    }
    if (pattern.size() == 0) {
        throw Error({"VALUE", "EMPTY"}, "a template needs at least one pixel");
    }
    if (pattern.rank() != image.rank() ||
        (image.has_channels() && pattern.shape().back() != channel_count(image))) {
        throw Error({"VALUE", "SHAPE"},
                    "a template of {} must have the axes and channels of the image, which is {}",
                    describe(pattern.shape()), describe(image.shape()));
    }
}

// float64, unless that would take the image away from its device.
DType widest_real(const Array& image) {
    const Device* const device = choose_device(image);
    return device == nullptr || device->info().has_float64 ? DType::float64
                                                           : working_type(image.type());
}

// The mean over the channels and over a box, at the positions where that lies within the image.
Array window_means(const Array& samples, const Shape& size) {
    const Array pixels = samples.has_channels() ? mean(samples, {-1}) : samples;
    Array means = box_filter(pixels.with_channels(false), size, {}, samples.type());
    for (std::size_t axis = 0; axis < size.size(); ++axis) {
        means = narrow(means, axis, size[axis] / 2, means.extent(axis) - size[axis] + 1);
    }
    return means;
}

// Reals count as running from -1 to 1.
double half_range(DType type) {
    if (!is_exact(type)) {
        return 1;
    }
    const auto white = full_scale(type).as<double>();
    return is_signed(type) ? white + 0.5 : white / 2;
}

}  // namespace

Array integral_image(const Array& image) {
    check_image(image);
    Array sums = image;
    // The last axis goes first: its scan reads narrow samples fastest.
    for (std::size_t axis = spatial_rank(image); axis-- > 0;) {
        sums = cumulative_sum(sums, static_cast<std::int64_t>(axis));
    }
    return sums.with_channels(image.has_channels());
}

Array match_template(const Array& image, const Array& pattern, Coverage coverage,
                     Boundary boundary) {
    check_image(image);
    check_pattern(image, pattern);
    const DType real = working_type(image.type());
    const DType wide = widest_real(image);
    const Array cells = cast(pattern, wide).with_channels(image.has_channels());
    const Shape size = spatial_shape(cells);

    Shape shape = spatial_shape(image);
    Dims before = size;
    Dims after = size;
    for (std::size_t axis = 0; axis < size.size(); ++axis) {
        before[axis] = size[axis] / 2;
        after[axis] = (size[axis] - 1) / 2;
        if (coverage == Coverage::valid) {
            shape[axis] = std::max<std::int64_t>(shape[axis] - size[axis] + 1, 0);
        }
    }
    if (shape.product() == 0) {
        return full(Scalar(real), shape);
    }

    // The coefficient ignores a level that is taken from both, and smaller sums lose fewer digits.
    const Axes every_axis = all_axes(cells.rank());
    const Array level(mean(cells, every_axis).item());
    const Array deviations = (cells - level).with_channels(image.has_channels());
    const auto pattern_variance = mean(square(deviations), every_axis).item().as<double>();
    Array samples = cast(image, real);
    if (coverage == Coverage::same) {
        samples = pad(samples, before, after, boundary.border, boundary.value);
    }
    samples = samples - cast(level, real);

    Array products = 0;
    for (std::int64_t which = 0; which < channel_count(image); ++which) {
        products = products + correlate(plane(samples, which), plane(deviations, which), {}, real,
                                        Coverage::valid);
    }
    const Array power = window_means(square(cast(samples, wide)), size);
    const Array variance = power - square(window_means(cast(samples, wide), size));
    const double noise = 32 * (wide == DType::float64 ? std::numeric_limits<double>::epsilon()
                                                      : std::numeric_limits<float>::epsilon());
    const Array spread =
        apply(op::sqrt, variance * pattern_variance) * static_cast<double>(cells.size());
    const Array coefficients = minimum(maximum(products / spread, -1), 1);
    return cast(where(variance <= power * noise || spread == 0, 0, coefficients), real);
}

Array threshold_local(const Array& image, const Dims& size, double offset, LocalMean method,
                      Boundary boundary) {
    const DType real = working_type(image.type());
    if (method == LocalMean::box) {
        return box_filter(image, size, boundary, real) - offset;
    }
    check_image(image);
    // The window spans three deviations either way.
    std::vector<double> sigma;
    for (const std::int64_t extent : window_size(size, image)) {
        sigma.push_back(static_cast<double>(extent - 1) / 6);
    }
    return gaussian(image, sigma, boundary, real) - offset;
}

Array threshold_sauvola(const Array& image, const Dims& size, double k, std::optional<double> r,
                        Boundary boundary) {
    check_image(image);
    if (r && !(*r > 0)) {
        throw Error({"VALUE", "RANGE"}, "bad r \"{}\": must be above 0", *r);
    }

    const DType real = working_type(image.type());
    const Array means = box_filter(image, size, boundary, real);
    const Array power = box_filter(square(cast(image, real)), size,
                                   {boundary.border, boundary.value * boundary.value}, real);
    const Array deviation = apply(op::sqrt, maximum(power - square(means), 0));
    return means * (1 + k * (deviation / r.value_or(half_range(image.type())) - 1));
}

Array harris(const Array& image, const std::vector<double>& sigma, double k, Boundary boundary) {
    check_image(image);
    check_two_axes(image, "harris");
    const DType real = working_type(image.type());
    const Array down = sobel(image, 0, boundary, real);
    const Array across = sobel(image, 1, boundary, real);
    std::array tensor{down * down, down * across, across * across};
    evaluate(tensor);
    for (Array& entry : tensor) {
        entry = gaussian(entry, sigma, {boundary.border, 0}, real);
    }
    return tensor[0] * tensor[2] - square(tensor[1]) - k * square(tensor[0] + tensor[2]);
}

}  // namespace pinion
