#include <algorithm>

#include "base/bounds.hpp"
#include "base/error.hpp"
#include "image/image.hpp"
#include "image/morphology/extremes.hpp"
#include "image/morphology/fuzzy.hpp"
#include "image/morphology/grey.hpp"
#include "image/morphology/shapes.hpp"
#include "image/rank/filters.hpp"
#include "image/samples.hpp"
#include "lang/functions/image/box_size.hpp"
#include "lang/functions/image/row.hpp"

namespace pinion {

template <>
FuzzyFamily from_value(const Value& value) {
    return static_cast<FuzzyFamily>(
        choose("family", value.text(),
               {"standard", "algebraic", "bounded", "drastic", "geometric", "arithmetic",
                "dubois_prade", "hamacher"}));
}

namespace {

Dims extents_of(const std::optional<Dims>& size, const std::optional<Dims>& radius) {
    if (size && radius) {
        throw Error({"USAGE"}, "give a size or a radius, but not both");
    }
    if (!radius) {
        return size.value_or(Dims{3});
    }
    Dims extents;
    for (const std::int64_t reach : *radius) {
        check_at_least("radius", reach, 0);
        extents.push_back(2 * std::min(reach, most_window_cells) + 1);
    }
    return extents;
}

Array make_element(const std::string& kind, const std::optional<Dims>& size,
                   const std::optional<Dims>& radius, std::optional<std::int64_t> rank,
                   std::optional<double> angle) {
    const std::size_t which = choose(
        "kind", kind, {"box", "cube", "cross", "disk", "ball", "diamond", "mean", "gauss", "line"});
    const Dims extents = extents_of(size, radius);
    if (kind == "line") {
        if (extents.size() != 1 || rank.value_or(2) != 2) {
            throw Error({"VALUE", "SHAPE"}, "a line has one size, and two axes");
        }
        return line_element(extents[0], angle.value_or(0));
    }
    if (angle) {
        throw Error({"USAGE"}, "only a line has an angle");
    }

    const auto given = static_cast<std::int64_t>(extents.size());
    const std::int64_t usual = kind == "ball" || kind == "cube" ? 3 : 2;
    const std::int64_t axes = rank.value_or(given == 1 ? usual : given);
    check_between("rank", axes, 1, max_rank);
    if (given != 1 && given != axes) {
        throw Error({"VALUE", "SHAPE"}, "expected one size, or one for each of {} axes, but got {}",
                    axes, given);
    }
    using enum ElementKind;
    constexpr std::array kinds{box, box, cross, ball, ball, diamond, mean, gauss};
    return element_of_kind(
        kinds[which],
        given == 1 ? Dims::filled(static_cast<std::size_t>(axes), extents[0]) : extents);
}

template <auto Filter>
Array flat_filter(const Array& image, const Size& size, const Cells& element, std::int64_t repeat,
                  Boundary boundary) {
    return Filter(image, StructuringElement::chosen(size, element, image), boundary, repeat);
}

template <auto Filter>
Array masked_filter(const Array& image, const Array& mask, const Size& size, const Cells& element,
                    std::int64_t repeat, Boundary boundary) {
    return Filter(image, mask, StructuringElement::chosen(size, element, image), boundary, repeat);
}

template <auto Filter>
Array weighted_filter(const Array& image, const Array& weights, FuzzyFamily family, double gamma,
                      std::optional<DType> type, Boundary boundary) {
    return Filter(image, weights, {family, gamma}, result_type_for(image, type), boundary);
}

template <Order First>
Array extreme(const Array& image, const Size& size, const Cells& element, Boundary boundary) {
    return extreme_filter(image, StructuringElement::chosen(size, element, image), First, boundary);
}

Array median(const Array& image, const Size& size, const Cells& element, Boundary boundary) {
    return median_filter(image, StructuringElement::chosen(size, element, image), boundary);
}

Array percentile(const Array& image, double percent, const Size& size, const Cells& element,
                 Boundary boundary) {
    return percentile_filter(image, percent, StructuringElement::chosen(size, element, image),
                             boundary);
}

constexpr std::string_view flat_parameters =
    R"(img, size=, *, element=, repeat=1, border="nearest", value=0, channels=)";
constexpr std::string_view masked_parameters =
    R"(img, mask, size=, *, element=, repeat=1, border="nearest", value=0, channels=)";
constexpr std::string_view fuzzy_parameters =
    R"(img, element, family="standard", *, gamma=0.5, type=, border="nearest", value=0, channels=)";
constexpr std::string_view rank_parameters =
    R"(img, size=, *, element=, border="nearest", value=0, channels=)";

constexpr std::array morphology_rows{
    function<make_element>(
        "element", "kind, size=, *, radius=, rank=, angle=",
        "A structuring element: a box, cube, cross, disk, ball, diamond, line, mean or gauss."),
    image_function<flat_filter<erode>>("erode", flat_parameters,
                                       "The least sample under the element."),
    image_function<flat_filter<dilate>>("dilate", flat_parameters,
                                        "The greatest sample under the reflected element."),
    image_function<flat_filter<opening>>("opening", flat_parameters,
                                         "An erosion, then a dilation: small bright details go."),
    image_function<flat_filter<closing>>("closing", flat_parameters,
                                         "A dilation, then an erosion: small dark details go."),
    image_function<flat_filter<tophat>>("tophat", flat_parameters,
                                        "The image less its opening: the small bright details."),
    image_function<flat_filter<blackhat>>("blackhat", flat_parameters,
                                          "The closing less the image: the small dark details."),
    image_function<flat_filter<morphological_gradient>>("morphological_gradient", flat_parameters,
                                                        "The dilation less the erosion."),
    image_function<masked_filter<conditional_dilate>>("conditional_dilate", masked_parameters,
                                                      "A dilation that stays at or below a mask."),
    image_function<masked_filter<conditional_erode>>("conditional_erode", masked_parameters,
                                                     "An erosion that stays at or above a mask."),
    image_function<weighted_filter<fuzzy_dilate>>("fuzzy_dilate", fuzzy_parameters,
                                                  "A dilation by weights from 0 to 1."),
    image_function<weighted_filter<fuzzy_erode>>("fuzzy_erode", fuzzy_parameters,
                                                 "An erosion by weights from 0 to 1."),
    image_function<erosion_distance>(
        "erosion_distance", R"(mask, repeat, *, border="nearest", value=0, channels=)",
        "1 within a mask, and 1 more for each erosion that a pixel survives."),
    image_function<extreme<Order::rising>>("min_filter", rank_parameters,
                                           "The least sample of each window."),
    image_function<extreme<Order::falling>>("max_filter", rank_parameters,
                                            "The greatest sample of each window."),
    image_function<median>("median_filter", rank_parameters, "The middle sample of each window."),
    image_function<percentile>(
        "percentile_filter",
        R"(img, percentile, size=, *, element=, border="nearest", value=0, channels=)",
        "The sample that a given percentage of each window lies below."),
};

}  // namespace

extern const FunctionGroup morphology_functions{
    .title = "Morphology and rank filters", .functions = morphology_rows, .keeps_masks = true};

}  // namespace pinion
