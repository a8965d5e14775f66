#include "image/distance/distance.hpp"

#include <algorithm>
#include <cmath>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/shape/views.hpp"
#include "base/error.hpp"
#include "image/channels.hpp"
#include "image/distance/nearest.hpp"
#include "image/image.hpp"
#include "image/label/planes.hpp"

namespace pinion {
namespace {

// Within these, no square leaves the range of float32.
constexpr double most_spacing = 1e20;
constexpr double most_spacing_ratio = 1e9;

std::vector<double> checked_spacing(const std::vector<double>& spacing, const Array& image) {
    check_planes(image);
    std::vector<double> steps = pixel_spacing(spacing, image);
    const auto [least, greatest] = std::minmax_element(steps.begin(), steps.end());
    if (*least < 1 / most_spacing || *greatest > most_spacing ||
        *greatest > *least * most_spacing_ratio) {
        throw Error(
            {"VALUE", "RANGE"},
            "bad spacing: must be from {:g} to {:g}, and differ by a factor of {:g} at most",
            1 / most_spacing, most_spacing, most_spacing_ratio);
    }
    return steps;
}

// The axis to put last. The first pass is as quick on lines of any length, while the others
// want many lines side by side.
std::size_t first_axis(const Shape& shape) {
    constexpr std::int64_t least_width = 16;
    constexpr std::int64_t most_height = 1 << 14;
    const std::int64_t* const longest = std::max_element(shape.begin(), shape.end());
    const bool is_awkward = shape.back() < least_width || *longest > most_height;
    return is_awkward && *longest > shape.back() ? static_cast<std::size_t>(longest - shape.begin())
                                                 : shape.size() - 1;
}

std::vector<AxisPass> plan_passes(const Shape& shape, const std::vector<double>& spacing) {
    std::vector<AxisPass> passes;
    std::int64_t stride = 1;
    double unit = spacing.back();
    for (std::size_t axis = shape.size(); axis-- > 0;) {
        if (shape[axis] > 1 || passes.empty()) {
            const double ratio = unit / spacing[axis];
            passes.push_back({shape[axis], stride, static_cast<float>(ratio * ratio), 0});
            stride *= shape[axis];
            unit = spacing[axis];
        }
    }
    passes.back().unit = static_cast<float>(unit);
    return passes;
}

NearestSites find_sites(const Array& pixels, const std::vector<double>& spacing, bool site,
                        bool wants_positions) {
    const SiteSearch search{cast(pixels, DType::boolean), site, wants_positions,
                            plan_passes(pixels.shape(), spacing)};
    Device* const device = choose_device(search.mask, HostCost{30});
    return device != nullptr ? find_sites_on_device(*device, search) : find_sites_on_host(search);
}

// Gives `compute` each plane and its spacing, with `first_axis` last.
template <class Compute>
Array by_turned_planes(const Array& image, DType type, const std::vector<double>& spacing,
                       const Compute& compute) {
    std::vector<double> steps = checked_spacing(spacing, image);
    const std::size_t first = first_axis(spatial_shape(image));
    const std::size_t last = steps.size() - 1;
    std::swap(steps[first], steps[last]);
    return by_planes(image, type, [&](std::int64_t channel) {
        return swap_axes(compute(swap_axes(plane(image, channel), first, last), steps), first,
                         last);
    });
}

}  // namespace

NearestSites NearestSites::allocate(const SiteSearch& search) {
    const Shape& shape = search.mask.shape();
    return {Array(DType::float32, shape),
            search.wants_positions ? std::optional(Array(DType::int32, shape)) : std::nullopt};
}

Array distance(const Array& mask, const std::vector<double>& spacing) {
    return by_turned_planes(mask, DType::float32, spacing,
                            [](const Array& pixels, const std::vector<double>& steps) {
                                return find_sites(pixels, steps, false, false).distances;
                            });
}

Array expand_labels(const Array& labels, double reach, const std::vector<double>& spacing) {
    if (std::isnan(reach) || reach < 0) {
        throw Error({"VALUE", "RANGE"}, "bad distance \"{}\": must be 0 or more", reach);
    }
    return by_turned_planes(
        labels, labels.type(), spacing, [&](const Array& pixels, const std::vector<double>& steps) {
            const Array source = pixels.is_dense() ? pixels : copy(pixels);
            evaluate(source);
            const NearestSites nearest = find_sites(source, steps, true, true);
            Array result = where(nearest.distances <= reach,
                                 gather(source, cast(*nearest.positions, DType::int64)),
                                 Array(Scalar(labels.type())));
            // Until it is computed, the result holds on to the distances and positions.
            evaluate(result);
            return result;
        });
}

}  // namespace pinion
