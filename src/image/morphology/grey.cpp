#include "image/morphology/grey.hpp"

#include <limits>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/shape/views.hpp"
#include "image/checks.hpp"
#include "image/image.hpp"
#include "image/morphology/extremes.hpp"

namespace pinion {
namespace {

Array difference(const Array& more, const Array& less) {
    if (more.type() == DType::boolean) {
        return more && !less;
    }
    const DType type = more.type();
    const bool may_overflow = is_exact(type) && is_signed(type) && size_of(type) < 8;
    const DType wide = may_overflow ? integer_type(2 * size_of(type), true) : type;
    return apply(op::saturating_subtract, cast(more, wide), cast(less, wide));
}

// The sample that never comes first in `order`, and so takes no part in a filter.
Boundary last_in(Order order) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    return {Border::constant, order == Order::rising ? infinity : -infinity};
}

// An opening if `first` is rising, and a closing if it is falling.
Array filter_there_and_back(const Array& image, const StructuringElement& element, Order first,
                            const Boundary& boundary, std::int64_t repeat) {
    const auto both = [&](const Array& samples, const StructuringElement& cells,
                          const PairedBorders& borders) {
        if (first == Order::rising) {
            return dilate(erode(samples, cells, borders.erosion, repeat), cells, borders.dilation,
                          repeat);
        }
        return erode(dilate(samples, cells, borders.dilation, repeat), cells, borders.erosion,
                     repeat);
    };
    if (const std::optional<PairedBorders> borders = PairedBorders::of(element, boundary)) {
        return both(image, element, *borders);
    }

    // The second step needs the first one's results beyond the edge too.
    check_repeat(repeat);
    const Boundary around = boundary.border == Border::constant ? boundary : last_in(first);
    const StructuringElement cells = element.within(image.shape());
    Dims margins = cells.reach();
    for (std::int64_t& margin : margins) {
        margin *= repeat;
    }
    const Array padded =
        pad(image, margins, margins, Border::constant, Array(around.sample(image.type())));
    Array result = both(padded, cells, {around, around});
    for (std::size_t axis = 0; axis < margins.size(); ++axis) {
        result = narrow(result, axis, margins[axis], image.extent(axis));
    }
    return result;
}

Array filter_within(const Array& image, const Array& mask, const StructuringElement& element,
                    Order order, const Boundary& boundary, std::int64_t repeat) {
    check_repeat(repeat);
    check_image(mask.with_channels(false));
    check_same_shape(image, mask, "mask");
    evaluate(mask);
    Array result = cast(image, promote(image.type(), mask.type()));
    const Array bound = cast(mask, result.type()).with_channels_of(image);
    for (std::int64_t i = 0; i < repeat; ++i) {
        const Array moved = extreme_filter(result, element, order, boundary);
        result = order == Order::falling ? minimum(moved, bound) : maximum(moved, bound);
    }
    return result;
}

// Each erosion of `erosion_distance` takes the next of these.
std::vector<StructuringElement> erosion_cycle(const Array& mask) {
    const std::size_t rank = spatial_rank(mask);
    if (rank <= 2) {
        return {StructuringElement::box({3}, mask), StructuringElement::connected(1, mask)};
    }
    std::vector<StructuringElement> cycle;
    for (std::size_t axis = rank; axis-- > 0;) {
        Dims size = Dims::filled(rank, 1);
        size[axis] = 2;
        const StructuringElement backwards = StructuringElement::box(size, mask);
        cycle.push_back(backwards.reflected());
        cycle.push_back(backwards);
    }
    return cycle;
}

}  // namespace

Array erode(const Array& image, const StructuringElement& element, const Boundary& boundary,
            std::int64_t repeat) {
    return extreme_filter(image, element, Order::rising, boundary, repeat);
}

Array dilate(const Array& image, const StructuringElement& element, const Boundary& boundary,
             std::int64_t repeat) {
    return extreme_filter(image, element.reflected(), Order::falling, boundary, repeat);
}

std::optional<PairedBorders> PairedBorders::of(const StructuringElement& element,
                                               const Boundary& boundary) {
    if (boundary.border == Border::wrap) {
        return PairedBorders{boundary, boundary};
    }
    // Without its centre, an element could find no pixel at all.
    if (boundary.border == Border::constant || !element.holds_centre()) {
        return std::nullopt;
    }
    // The nearest pixel to a box's cell is in the box too, so it adds nothing.
    if (element.is_box()) {
        return PairedBorders{{Border::nearest}, {Border::nearest}};
    }
    return PairedBorders{last_in(Order::rising), last_in(Order::falling)};
}

Array opening(const Array& image, const StructuringElement& element, const Boundary& boundary,
              std::int64_t repeat) {
    return filter_there_and_back(image, element, Order::rising, boundary, repeat);
}

Array closing(const Array& image, const StructuringElement& element, const Boundary& boundary,
              std::int64_t repeat) {
    return filter_there_and_back(image, element, Order::falling, boundary, repeat);
}

Array tophat(const Array& image, const StructuringElement& element, const Boundary& boundary,
             std::int64_t repeat) {
    return difference(image, opening(image, element, boundary, repeat));
}

Array blackhat(const Array& image, const StructuringElement& element, const Boundary& boundary,
               std::int64_t repeat) {
    return difference(closing(image, element, boundary, repeat), image);
}

Array morphological_gradient(const Array& image, const StructuringElement& element,
                             const Boundary& boundary, std::int64_t repeat) {
    return difference(dilate(image, element, boundary, repeat),
                      erode(image, element, boundary, repeat));
}

Array conditional_dilate(const Array& image, const Array& mask, const StructuringElement& element,
                         const Boundary& boundary, std::int64_t repeat) {
    return filter_within(image, mask, element.reflected(), Order::falling, boundary, repeat);
}

Array conditional_erode(const Array& image, const Array& mask, const StructuringElement& element,
                        const Boundary& boundary, std::int64_t repeat) {
    return filter_within(image, mask, element, Order::rising, boundary, repeat);
}

Array erosion_distance(const Array& mask, std::int64_t repeat, Boundary boundary) {
    check_image(mask);
    check_repeat(repeat);
    boundary.value = boundary.sample(mask.type()).as<double>() > 0 ? 1 : 0;
    const std::vector<StructuringElement> cycle = erosion_cycle(mask);
    Array alive = mask.type() == DType::boolean ? mask : mask > 0;
    Array result = cast(alive, DType::int32);
    for (std::size_t i = 0; i < static_cast<std::size_t>(repeat); ++i) {
        alive = erode(alive, cycle[i % cycle.size()], boundary);
        result = result + alive;
        // A few sums share a kernel, but each holds an image until then.
        if (i % 4 == 3) {
            evaluate(result);
        }
    }
    return result;
}

}  // namespace pinion
