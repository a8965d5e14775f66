#include "image/geodesic/reconstruct.hpp"

#include <cmath>
#include <limits>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/operations/precision.hpp"
#include "array/reduce/reduce.hpp"
#include "array/reduce/statistics.hpp"
#include "base/error.hpp"
#include "image/checks.hpp"
#include "image/geodesic/lattice.hpp"
#include "image/image.hpp"
#include "image/samples.hpp"

namespace pinion {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

Array rise_under(const Array& marker, const Array& mask, std::vector<Link> links) {
    const DType type = mask.type();
    const Lattice lattice(marker, std::move(links), type,
                          choose_device(mask.size(), type, {&marker, &mask}, HostCost{200}));
    const Scalar wall = Scalar(type == DType::boolean ? 0 : -infinity).cast(type);
    Array start = marker;
    Array ceiling = mask;
    if (!is_exact(type)) {
        const Array is_barred = apply(op::is_nan, mask);
        start = where(is_barred || apply(op::is_nan, marker), -infinity, marker);
        ceiling = where(is_barred, -infinity, mask);
    }
    const Array risen =
        lattice.flood(lattice.spread(start, wall), lattice.spread(ceiling, wall), Flow::level);
    return cast(minimum(lattice.interior(risen), mask), type);
}

// The same order and differences, in a type whose least value is 0.
Array as_unsigned(const Array& integers) {
    const DType type = integer_type(size_of(integers.type()), false);
    Array samples = cast(integers, type);
    if (!is_signed(integers.type())) {
        return samples;
    }
    return samples + Array(Scalar(std::uint64_t{1} << (8 * size_of(type) - 1)).cast(type));
}

// A drop that rounding would lose still takes a real down, or every slope would be a summit.
Array lowered_by(const Array& samples, const Array& drop) {
    if (is_exact(samples.type())) {
        return apply(op::saturating_subtract, samples, drop);
    }
    const double epsilon = limits_of(samples.type()).epsilon;
    const Array lowered = samples - drop;
    return where(lowered == samples, minimum(samples * (1 - epsilon), samples * (1 + epsilon)),
                 lowered);
}

}  // namespace

Array reconstruct(const Array& marker, const Array& mask, Growth growth, const Window& element) {
    check_image(marker);
    check_image(mask.with_channels_of(marker));
    check_same_shape(marker, mask, "mask");
    const bool dilates = growth == Growth::dilation;
    std::vector<Link> links = links_of(dilates ? element.reflected() : element);
    const DType type = promote(marker.type(), mask.type());
    Array start = cast(marker, type);
    const Array limit = cast(mask, type);
    if (marker.size() == 0) {
        return start;
    }
    const Array result =
        dilates ? rise_under(start, limit, std::move(links))
                : upturned(rise_under(upturned(start), upturned(limit), std::move(links)));
    return result.with_channels_of(marker);
}

Array h_maxima(const Array& image, const Scalar& height, const Window& element) {
    check_image(image);
    const auto real_height = height.as<double>();
    if (is_complex(height.type()) || !std::isfinite(real_height) || real_height <= 0) {
        throw Error({"VALUE", "RANGE"}, "the height of maxima must be finite and above 0");
    }
    const bool is_integer = is_exact(image.type());
    const Array samples = is_integer ? as_unsigned(image) : image;
    if (image.size() == 0 ||
        (is_integer && real_height > full_scale(samples.type()).as<double>())) {
        return black_image_like(image, DType::boolean, image.shape());
    }
    const bool rounds_up = is_integer && !is_exact(height.type());
    const Array drop((rounds_up ? Scalar(std::ceil(real_height)) : height).cast(samples.type()));
    const Array lowered = lowered_by(samples, drop).with_channels_of(image);
    const Array is_summit = reconstruct(lowered, samples, Growth::dilation, element) == lowered;

    // Nothing is higher than the highest maximum, which must instead stand out from the least
    // pixel.
    const Axes axes = all_axes(spatial_rank(image));
    const Array numbers = replace_nan(samples, infinity);
    const Array least = reduce(Reduction::minimum, numbers, axes);
    return (is_summit && samples - spread(least, image.shape(), axes) >= drop)
        .with_channels_of(image);
}

}  // namespace pinion
