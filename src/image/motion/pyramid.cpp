#include "image/motion/pyramid.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/statistics.hpp"
#include "array/shape/views.hpp"
#include "image/linear/filters.hpp"

namespace pinion {
namespace {

/// More pixels than these would only add to a precision that is already far below one of them.
constexpr std::int64_t most_matched_pixels = std::int64_t{1} << 21;
constexpr std::int64_t least_extent_to_blur = 16;
constexpr std::int64_t least_extent_to_halve = 48;

/// A blur that leaves NaN, and what is beyond the edge, out of each mean.
class Blurred {
public:
    Blurred(const Array& image, const std::vector<double>& sigma)
        : total_(blur(replace_nan(image, 0), sigma)),
          weight_(blur(cast(!apply(op::is_nan, image), DType::float32), sigma)) {}

    /// NaN where less than `weight` of the blur had samples.
    Array having(double weight) const {
        Array means = where(weight_ >= weight, total_ / weight_, std::nan(""));
        evaluate(means);
        return means;
    }

private:
    static Array blur(const Array& image, const std::vector<double>& sigma) {
        return gaussian(image, sigma, {Border::constant, 0}, DType::float32);
    }

    Array total_;
    Array weight_;
};

// The axes that are long enough to halve, but for those whose pixels are already the longer by far.
Axes axes_to_halve(const Shape& extents, const std::vector<double>& steps,
                   const std::vector<double>& spacing) {
    double finest = std::numeric_limits<double>::infinity();
    for (std::size_t axis = 0; axis < extents.size(); ++axis) {
        if (extents[axis] >= least_extent_to_halve) {
            finest = std::min(finest, steps[axis] * spacing[axis]);
        }
    }
    Axes axes;
    for (std::size_t axis = 0; axis < extents.size(); ++axis) {
        if (extents[axis] >= least_extent_to_halve && steps[axis] * spacing[axis] / 2 < finest) {
            axes.push_back(static_cast<std::int64_t>(axis));
        }
    }
    return axes;
}

Array every_other(Array image, const Axes& axes) {
    for (const std::int64_t axis : axes) {
        image = narrow(image, axis, 0, (image.extent(axis) + 1) / 2, 2);
    }
    return image;
}

}  // namespace

std::vector<PyramidLevel> matching_pyramid(Array image, Array reference,
                                           const std::vector<double>& spacing) {
    constexpr double trusted = 0.8;
    constexpr double passable = 0.1;
    std::vector<PyramidLevel> levels;
    std::vector<double> steps(image.rank(), 1);
    while (true) {
        Shape extents;
        std::vector<double> sigma;
        for (std::size_t axis = 0; axis < image.rank(); ++axis) {
            extents.push_back(std::min(image.extent(axis), reference.extent(axis)));
            sigma.push_back(extents.back() >= least_extent_to_blur ? 1 : 0);
        }
        const Blurred moved(image, sigma);
        const Blurred fixed(reference, sigma);
        const Axes axes = axes_to_halve(extents, steps, spacing);
        if (axes.empty()) {
            levels.push_back(
                {to_host(moved.having(trusted)), to_host(fixed.having(trusted)), steps});
            std::reverse(levels.begin(), levels.end());
            return levels;
        }
        if (reference.size() <= most_matched_pixels) {
            levels.push_back({moved.having(trusted), fixed.having(trusted), steps});
        }
        image = every_other(moved.having(passable), axes);
        reference = every_other(fixed.having(passable), axes);
        for (const std::int64_t axis : axes) {
            steps[axis] *= 2;
        }
    }
}

}  // namespace pinion
