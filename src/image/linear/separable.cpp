#include "array/core/lines.hpp"
#include "array/operations/elementwise.hpp"
#include "image/image.hpp"
#include "image/linear/tiles.hpp"
#include "image/samples.hpp"

namespace pinion {
namespace {

// With fewer samples from one tap to the next, a line is filtered as a row of pixels.
constexpr std::int64_t least_column_count = 64;

bool is_identity(const Taps& taps) {
    return taps.size() == 1 && taps[0] == 1;
}

}  // namespace

Array correlate_along(const Array& image, std::size_t axis, const Taps& taps, const Pass& pass) {
    const Lines lines = Lines::along(image.shape(), axis);
    std::optional<Array> result =
        lines.inner >= least_column_count
            ? correlate_tiles(image, {lines.outer, 1, lines.length, lines.inner, 1},
                              TileFilter::separable(taps, {1}), pass)
            : correlate_tiles(image, {1, 1, lines.outer, lines.length, lines.inner},
                              TileFilter::separable({1}, taps), pass);
    if (!result) {
        result = correlate_lines(image, axis, taps, pass);
    }
    if (result) {
        return *result;
    }
    Shape shape = Shape::filled(spatial_rank(image), 1);
    shape[axis] = static_cast<std::int64_t>(taps.size());
    return correlate_generally(image, {shape, taps}, pass);
}

Array correlate_separable(const Array& image, const std::vector<Taps>& taps, Boundary boundary,
                          DType type, double divisor) {
    check_image(image);
    std::vector<std::size_t> axes;
    std::int64_t terms = 0;
    for (std::size_t axis = 0; axis < taps.size(); ++axis) {
        if (!is_identity(taps[axis])) {
            axes.push_back(axis);
            terms += static_cast<std::int64_t>(taps[axis].size());
        }
    }
    if (axes.empty() || image.size() == 0) {
        return round_to(divisor == 1 ? image : cast(image, computing_type(image, type)) / divisor,
                        type);
    }

    Pass pass = Pass::of(image, boundary, type, terms);
    pass.divisor = divisor;
    Array sums = image;
    for (const std::size_t axis : axes) {
        if (axis == axes.back()) {
            break;
        }
        // The last two axes take one pass where they can.
        if (axis + 2 == taps.size()) {
            const TileFilter both = TileFilter::separable(taps[axis], taps[axis + 1]);
            if (const auto result = correlate_tiles(sums, Volumes::of(sums), both, pass)) {
                return round_to(*result, type);
            }
        }
        sums = correlate_along(sums, axis, taps[axis], pass.earlier());
        pass.follow(taps[axis]);
    }
    return round_to(correlate_along(sums, axes.back(), taps[axes.back()], pass), type);
}

}  // namespace pinion
