#include "image/linear/features.hpp"

#include <algorithm>
#include <cmath>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/reduce/statistics.hpp"
#include "array/scan/cumulative.hpp"
#include "array/shape/create.hpp"
#include "array/shape/views.hpp"
#include "base/error.hpp"
#include "image/channels.hpp"
#include "image/checks.hpp"
#include "image/image.hpp"
#include "image/linear/moments.hpp"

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

// The template less its mean, with a norm of 1; or zeros, if it is flat.
Array unit_pattern(const Array& cells) {
    const Axes every_axis = all_axes(cells.rank());
    // About one of the cells, the mean of a flat template is exact.
    const Array steps = cells - Array(layer(flat(cells), 0, 0).item());
    const Array deviations = steps - Array(mean(steps, every_axis).item());
    const auto length = norm(deviations, every_axis, 2).item().as<double>();
    return (length == 0 ? deviations : deviations / length).with_channels_of(cells);
}

// The deviation over all channels of the part of the image under a template of `size`.
Array deviation_under(const Array& image, const Shape& size, Coverage coverage, Boundary boundary) {
    Array deviation = local_moments(image.with_channels(false), size, boundary).deviation;
    for (std::size_t axis = 0; coverage == Coverage::valid && axis < spatial_rank(image); ++axis) {
        deviation = narrow(deviation, axis, size[axis] / 2, image.extent(axis) - size[axis] + 1);
    }
    return image.has_channels() ? layer(deviation, image.rank() - 1, size.back() / 2) : deviation;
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
    return sums.with_channels_of(image);
}

Array match_template(const Array& image, const Array& pattern, Coverage coverage,
                     Boundary boundary) {
    check_image(image);
    check_pattern(image, pattern);
    const DType real = working_type(image.type());
    Shape shape = spatial_shape(image);
    for (std::size_t axis = 0; coverage == Coverage::valid && axis < shape.size(); ++axis) {
        shape[axis] = std::max<std::int64_t>(shape[axis] - pattern.extent(axis) + 1, 0);
    }
    if (shape.product() == 0) {
        return full(Scalar(real), shape);
    }

    // The products of a window's level cancel, which takes digits that only bytes can spare. Where
    // there is no float64, it helps to take the template's level from integers, which is exact.
    const DType wide = size_of(image.type()) == 1 ? real : widest_real(image);
    const Array cells = cast(pattern, DType::float64).with_channels_of(image);
    const Array nearest_level = saturate(mean(cells, all_axes(cells.rank())), image.type());
    const double level = is_exact(image.type()) ? nearest_level.item().as<double>() : 0;
    const Array samples = level == 0 ? image : cast(image, real) - level;
    const Array weights = unit_pattern(cells);
    Array products = 0;
    for (std::int64_t which = 0; which < channel_count(image); ++which) {
        products = products + correlate(plane(samples, which), plane(weights, which),
                                        {boundary.border, boundary.value - level}, wide, coverage);
    }
    const Array deviation = deviation_under(image, pattern.shape(), coverage, boundary);
    const Array coefficients =
        cast(products / std::sqrt(static_cast<double>(pattern.size())), real) / deviation;
    return where(deviation == 0, deviation, minimum(maximum(coefficients, -1), 1));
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
    if (!r) {
        check_full_scale(image, "r=");
    }

    const auto [means, deviation] = local_moments(image, size, boundary);
    return means * (deviation / r.value_or(half_range(image.type())) * k + (1 - k));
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
