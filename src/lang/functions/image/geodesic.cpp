#include "lang/functions/image/geodesic.hpp"

#include "base/error.hpp"
#include "image/bits/stencils.hpp"
#include "image/features/features.hpp"
#include "image/geodesic/lattice.hpp"
#include "image/geodesic/watershed.hpp"
#include "image/image.hpp"
#include "image/morphology/grey.hpp"
#include "lang/functions/image/box_size.hpp"

namespace pinion {

template <>
Growth from_value(const Value& value) {
    return static_cast<Growth>(choose("operation", value.text(), {"dilation", "erosion"}));
}

Window chosen_neighbourhood(const std::optional<Array>& element,
                            std::optional<std::int64_t> connectivity, const Array& image) {
    check_image(image);
    if (element && connectivity) {
        throw Error({"USAGE"}, "give an element or a connectivity, but not both");
    }
    const auto rank = static_cast<std::int64_t>(spatial_rank(image));
    return element ? Window::of(*element, image)
                   : neighbourhood(image, connectivity.value_or(rank));
}

namespace {

using Connectivity = std::optional<std::int64_t>;

Array reconstruction(const Array& marker, const Array& mask, Growth growth, const Cells& element,
                     Connectivity connectivity) {
    return reconstruct(marker, mask, growth, chosen_neighbourhood(element, connectivity, marker));
}

template <auto Shrink, Growth Regrowth>
Array filter_and_regrow(const Array& image, const Size& size, const Cells& element,
                        Connectivity connectivity, Boundary boundary) {
    const Window neighbours = chosen_neighbourhood({}, connectivity, image);
    const Array marker =
        Shrink(image, StructuringElement::chosen(size, element, image), boundary, 1);
    return reconstruct(marker, image, Regrowth, neighbours);
}

Array high_maxima(const Array& image, const Scalar& height, const Cells& element,
                  Connectivity connectivity) {
    return h_maxima(image, height, chosen_neighbourhood(element, connectivity, image));
}

Array peak_positions(const Array& image, const Dims& distance, std::optional<double> threshold,
                     std::optional<double> relative, const std::optional<Dims>& margin,
                     std::optional<std::int64_t> count, bool is_subpixel) {
    const Array found = peaks(image, distance, threshold, relative, margin, count);
    return is_subpixel ? refine_peaks(image, found) : found;
}

constexpr std::string_view regrowth_parameters =
    R"(img, size=, *, element=, connectivity=, border="nearest", value=0, channels=)";

constexpr std::array feature_rows{
    image_function<reconstruction>(
        "reconstruct", R"(marker, mask, *, by="dilation", element=, connectivity=, channels=)",
        "A marker, dilated under a mask or eroded over it until nothing changes."),
    image_function<filter_and_regrow<erode, Growth::dilation>>(
        "opening_by_reconstruction", regrowth_parameters,
        "Removes the bright details that an erosion does, and keeps the outlines of the rest."),
    image_function<filter_and_regrow<dilate, Growth::erosion>>(
        "closing_by_reconstruction", regrowth_parameters,
        "Fills the dark details that a dilation does, and keeps the outlines of the rest."),
    image_function<high_maxima>("h_maxima", "img, h, *, element=, connectivity=, channels=",
                                "The mask of the maxima that stand out by h or more."),
    image_function<watershed>("watershed", "img, markers, *, mask=, connectivity=1, channels=",
                              "For each pixel, the marker whose rising flood reaches it first."),
    image_function<thin>("thin", "mask, *, repeat=, channels=",
                         "The shapes of a 2-D mask, worn down to lines one pixel wide."),
    image_function<canny>("canny",
                          R"(img, sigma=1, *, low=, high=, border="nearest", value=0, channels=)",
                          "The mask of the edges of a 2-D image, by Canny's method."),
    image_function<peak_positions>(
        "peaks",
        "img, distance=1, *, threshold=, relative=, margin=, count=, subpixel=0, channels=",
        "The coordinates of the local maxima, highest first."),
};

}  // namespace

extern const FunctionGroup feature_functions{"Reconstruction and features", feature_rows};

}  // namespace pinion
