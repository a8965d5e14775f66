#include "image/geometry/transforms.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/shape/views.hpp"
#include "base/error.hpp"
#include "image/geometry/sampler.hpp"
#include "image/image.hpp"

namespace pinion {
namespace {

// The rows of an AffineMap of `rank` axes.
std::vector<double> affine_rows(const Array& matrix, std::size_t rank) {
    const auto n = static_cast<std::int64_t>(rank);
    const Shape& shape = matrix.shape();
    const bool is_diagonal = shape == Shape{n};
    if (!is_diagonal && shape != Shape{n, n} && shape != Shape{n, n + 1} &&
        shape != Shape{n + 1, n + 1}) {
        throw Error({"VALUE", "SHAPE"},
                    "a map of {0} axes must be {0}x{0}, {0}x{1}, {1}x{1} or a diagonal, but is {2}",
                    n, n + 1, describe(shape));
    }
    const Array values = dense_on_host(cast(matrix, DType::float64));
    const auto* const given = values.host_data<double>();
    const auto columns = static_cast<std::size_t>(shape.back());
    std::vector<double> rows(rank * (rank + 1));
    for (std::size_t row = 0; row < rank; ++row) {
        if (is_diagonal) {
            rows[row * (rank + 1) + row] = given[row];
        } else {
            std::copy_n(given + row * columns, columns, &rows[row * (rank + 1)]);
        }
    }
    // An inverse that was computed may be a rounding error away.
    constexpr double tolerance = 1e-12;
    for (std::size_t column = 0; shape[0] > n && column <= rank; ++column) {
        if (!(std::abs(given[rank * columns + column] - (column == rank ? 1 : 0)) <= tolerance)) {
            throw Error({"VALUE", "RANGE"},
                        "the last row of an affine map must be 0 ... 0 1: use warp for others");
        }
    }
    return rows;
}

// The cosine and the sine, exact at right angles.
std::pair<double, double> direction(double degrees) {
    int quarters = 0;
    const double rest = std::remquo(degrees, 90.0, &quarters) * (std::numbers::pi / 180);
    std::pair result(std::cos(rest), std::sin(rest));
    for (int turn = 0; turn < (quarters % 4 + 4) % 4; ++turn) {
        result = {-result.second, result.first};
    }
    return result;
}

AffineMap rotation(double degrees, const Shape& plane, bool expand) {
    if (!std::isfinite(degrees)) {
        throw Error({"VALUE", "RANGE"}, "bad angle \"{}\": must be finite", degrees);
    }
    const auto [cosine, sine] = direction(degrees);
    const auto height = static_cast<double>(plane[0]);
    const auto width = static_cast<double>(plane[1]);
    Shape shape = plane;
    if (expand) {
        shape = {std::llround(std::abs(cosine) * height + std::abs(sine) * width),
                 std::llround(std::abs(sine) * height + std::abs(cosine) * width)};
    }
    const double y = static_cast<double>(shape[0] - 1) / 2;
    const double x = static_cast<double>(shape[1] - 1) / 2;
    return {shape,
            {cosine, sine, (height - 1) / 2 - (cosine * y + sine * x),  //
             -sine, cosine, (width - 1) / 2 - (cosine * x - sine * y)}};
}

Array mapped_by(const Array& image, const AffineMap& map, const Interpolation& how) {
    return keeping_gaps_local(
        image, how, [&](const Interpolation& method) { return sample_affine(image, map, method); });
}

}  // namespace

Array crop(const Array& image, const Dims& start, const Dims& shape) {
    check_image(image);
    const Dims first = per_axis(start, image, "start");
    const Dims count = per_axis(shape, image, "extent");
    Array result = image;
    for (std::size_t axis = 0; axis < first.size(); ++axis) {
        if (first[axis] < 0 || count[axis] < 0 || count[axis] > image.extent(axis) - first[axis]) {
            throw Error({"VALUE", "INDEX"}, "{} positions from {} do not fit axis {}, which has {}",
                        count[axis], first[axis], axis, image.extent(axis));
        }
        result = narrow(result, axis, first[axis], count[axis]);
    }
    return result;
}

Array affine(const Array& image, const Array& matrix, const std::vector<double>& offset,
             const std::optional<Dims>& shape, const Interpolation& how) {
    check_image(image);
    const std::size_t rank = spatial_rank(image);
    AffineMap map{shape ? per_axis(*shape, image, "extent") : spatial_shape(image),
                  affine_rows(matrix, rank)};
    const std::vector<double> shifts = per_axis(offset, image, "offset");
    for (std::size_t row = 0; row < rank; ++row) {
        map.rows[row * (rank + 1) + rank] += shifts[row];
    }
    return mapped_by(image, map, how);
}

Array rotate(const Array& image, double degrees, bool expand, const std::optional<Axes>& axes,
             const Interpolation& how) {
    check_image(image);
    const std::size_t rank = spatial_rank(image);
    if (rank < 2 || (axes && axes->size() != 2)) {
        throw Error({"VALUE", "AXIS"}, "a rotation needs two spatial axes");
    }
    const Axes plane = resolve_axes(axes.value_or(Axes{-2, -1}), rank);
    const auto first = static_cast<std::size_t>(plane[0]);
    const auto second = static_cast<std::size_t>(plane[1]);
    const AffineMap map = rotation(degrees, {image.extent(first), image.extent(second)}, expand);
    // Moving the second axis to the end never disturbs the first, which lies before it.
    const auto swapped = [&](const Array& array, std::size_t one, std::size_t other) {
        return swap_axes(array, one, other).with_channels_of(image);
    };
    const Array turned =
        mapped_by(swapped(swapped(image, second, rank - 1), first, rank - 2), map, how);
    return swapped(swapped(turned, first, rank - 2), second, rank - 1);
}

Array warp(const Array& image, const Array& coordinates, const Interpolation& how) {
    check_image(image);
    const auto rank = static_cast<std::int64_t>(spatial_rank(image));
    const Array planes =
        rank == 1 && coordinates.rank() == 1 ? insert_axis(coordinates, 0) : coordinates;
    if (planes.extent(0) != rank) {
        throw Error({"VALUE", "SHAPE"},
                    "the first axis of the coordinates must have length {}, but their shape is {}",
                    rank, describe(coordinates.shape()));
    }
    if (is_complex(planes.type())) {
        throw Error({"VALUE", "TYPE"}, "coordinates cannot be {}", name_of(planes.type()));
    }
    return keeping_gaps_local(
        image, how, [&](const Interpolation& method) { return sample_at(image, planes, method); });
}

}  // namespace pinion
