#include "image/geometry/blocks.hpp"
#include "image/geometry/resize.hpp"
#include "image/geometry/transforms.hpp"
#include "image/samples.hpp"
#include "lang/functions/image/row.hpp"

namespace pinion {

template <>
BlockMethod from_value(const Value& value) {
    return static_cast<BlockMethod>(choose("method", value.text(), {"mean", "sum", "max", "min"}));
}

namespace {

Interpolation interpolation(const Array& image, std::int64_t order, std::optional<DType> type,
                            Boundary boundary) {
    const DType usual = order == 0 ? image.type() : blended_type(image.type());
    return {order, boundary, result_type_for(image, type.value_or(usual))};
}

Array resize_image(const Array& image, const Dims& shape, std::int64_t order,
                   std::optional<bool> smooth, std::optional<DType> type, Boundary boundary) {
    return resize(image, shape, interpolation(image, order, type, boundary), smooth);
}

Array affine_image(const Array& image, const Array& matrix, const std::vector<double>& offset,
                   const std::optional<Dims>& shape, std::int64_t order, std::optional<DType> type,
                   Boundary boundary) {
    return affine(image, matrix, offset, shape, interpolation(image, order, type, boundary));
}

Array rotate_image(const Array& image, double degrees, bool expand, const std::optional<Axes>& axes,
                   std::int64_t order, std::optional<DType> type, Boundary boundary) {
    return rotate(image, degrees, expand, axes, interpolation(image, order, type, boundary));
}

Array warp_image(const Array& image, const Array& coordinates, std::int64_t order,
                 std::optional<DType> type, Boundary boundary) {
    return warp(image, coordinates, interpolation(image, order, type, boundary));
}

constexpr std::array geometry_rows{
    image_function<resize_image>(
        "resize", "img, shape, *, order=1, smooth=, type=, border=\"nearest\", value=0, channels=",
        "The image at another size, smoothed first where it shrinks."),
    image_function<affine_image>(
        "affine",
        "img, matrix, offset=0, *, shape=, order=1, type=, border=\"nearest\", value=0, channels=",
        "At each index x, the image at matrix * x + offset."),
    image_function<rotate_image>(
        "rotate",
        "img, angle, *, expand=0, axes=, order=1, type=, border=\"nearest\", value=0, channels=",
        "The image turned anticlockwise about its centre, by an angle in degrees."),
    image_function<warp_image>(
        "warp", "img, coordinates, *, order=1, type=, border=\"nearest\", value=0, channels=",
        "The image at the given positions, which have a plane for each axis."),
    image_function<crop>("crop", "img, start, shape, *, channels=",
                         "A view of the box of that shape from that corner."),
    image_function<block_reduce>("block_reduce", "img, size, method=\"mean\", *, type=, channels=",
                                 "The mean, sum, max or min of each block."),
    image_function<merge_slices>("merge_slices",
                                 "img, n, method=\"mean\", *, axis=0, type=, channels=",
                                 "The mean, sum, max or min of each n slices along an axis."),
};

}  // namespace

extern const FunctionGroup geometry_functions{"Image geometry", geometry_rows};

}  // namespace pinion
