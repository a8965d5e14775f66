// The rules of the functions of images.

#include <algorithm>
#include <cmath>

#include "image/image.hpp"
#include "lang/functions/image/box_size.hpp"
#include "lang/functions/image/row.hpp"
#include "lang/slabs/rules.hpp"

namespace pinion::slabs {
namespace {

using Reals = std::vector<double>;

/// The first argument of a call, and the spatial axis along which it is cut.
struct CutImage {
    CutImage(Call& taker, const Value& argument)
        : call(taker),
          cut(taker.take_part(argument)),
          image(marked(argument.array(), taker.get<std::optional<ChannelMark>>("channels"))) {
        if (cut.axis >= spatial_rank(image)) {
            call.refuse("takes the slab's rows for channels");
        }
    }

    explicit CutImage(Call& taker) : CutImage(taker, taker.arguments().front()) {}

    /// A parameter that has one number for all axes, or one for each.
    double real(std::string_view parameter) const {
        return per_axis(call.get<Reals>(parameter), image, parameter)[cut.axis];
    }

    /// Adds an array that must be cut as the image is.
    void pair_with(const Value& other) {
        const Cut second = call.take_part(other);
        if (second.axis != cut.axis) {
            call.refuse("pairs the slab's rows with its other axes");
        }
        cut.reach.join(second.reach);
    }

    /// Adds the function's own reach. A bad argument may give NaN, and the function refuses it.
    void look(double rows) {
        if (!(rows > 0)) {
            return;
        }
        if (call.get<std::optional<Border>>("border") == Border::wrap) {
            call.refuse("with border=\"wrap\" reads the far end of the array");
        }
        cut.reach.extend(call.name(), static_cast<std::int64_t>(std::min(rows, 0x1p60)));
    }

    Call& call;
    Cut cut;
    Array image;
};

/// How many rows a function looks to either side.
using Radius = double (*)(const CutImage& input);

double half_of(std::int64_t extent) {
    return std::floor(static_cast<double>(extent) / 2);
}

double radius_of_blur(double sigma) {
    return std::floor(4 * sigma + 0.5);
}

double no_row(const CutImage& /*input*/) {
    return 0;
}

double one_row(const CutImage& /*input*/) {
    return 1;
}

double repeats(const CutImage& input) {
    return input.call.has("repeat") ? input.call.get<double>("repeat") : 1;
}

template <Radius Once>
double twice(const CutImage& input) {
    return 2 * Once(input);
}

double box_radius(const CutImage& input) {
    return half_of(window_size(input.call.get<Dims>("size"), input.image)[input.cut.axis]);
}

// Cells with fewer axes than the image lie along its last ones, or along `axis=`.
double radius_of_cells(const CutImage& input, const Array& cells) {
    const std::size_t rank = spatial_rank(input.image);
    if (const auto axis = input.call.get<std::optional<std::int64_t>>("axis")) {
        return resolve_axis(*axis, rank) == input.cut.axis ? half_of(cells.size()) : 0;
    }
    const std::size_t from_back = rank - input.cut.axis;
    return from_back <= cells.rank() ? half_of(cells.extent(cells.rank() - from_back)) : 0;
}

double weights_radius(const CutImage& input) {
    if (!input.call["mode"].is_absent()) {
        input.call.refuse("with mode= needs the whole array");
    }
    return radius_of_cells(input, input.call.arguments()[1].array()) * repeats(input);
}

double template_radius(const CutImage& input) {
    const Array pattern = input.call["template"].array();
    return input.cut.axis < pattern.rank() ? half_of(pattern.extent(input.cut.axis)) : 0;
}

double element_radius(const CutImage& input) {
    if (const auto cells = input.call.get<Cells>("element")) {
        return radius_of_cells(input, *cells) * repeats(input);
    }
    return (input.call.get<Size>("size") ? box_radius(input) : 1) * repeats(input);
}

double spacing_of(const CutImage& input) {
    return input.call.has("spacing") ? input.real("spacing") : 1;
}

double blur_radius(const CutImage& input) {
    return radius_of_blur(input.real("sigma") / spacing_of(input));
}

double band_radius(const CutImage& input) {
    const double sigma = input.real("sigma");
    const double wide =
        input.call["wide_sigma"].is_absent() ? sigma * 1.6 : input.real("wide_sigma");
    return radius_of_blur(std::max(sigma, wide) / spacing_of(input));
}

double bilateral_radius(const CutImage& input) {
    const double sigma = input.real("sigma");
    if (sigma == 0) {
        return 0;
    }
    return input.call["size"].is_absent() ? std::max(std::ceil(3 * sigma), 2.0) : box_radius(input);
}

double local_mean_radius(const CutImage& input) {
    const bool is_box = input.call["method"].text() == "mean";
    return is_box ? box_radius(input) : radius_of_blur((input.real("size") - 1) / 6);
}

double corner_radius(const CutImage& input) {
    return 1 + blur_radius(input);
}

// A round is two steps, and the rounds go on until nothing changes unless they are counted.
double thinning_radius(const CutImage& input) {
    if (input.call["repeat"].is_absent()) {
        input.call.refuse("without repeat= needs the whole array");
    }
    return 2 * repeats(input);
}

template <Radius Rows>
Value window(Call& call) {
    CutImage input(call);
    input.look(Rows(input));
    return call.give(input.cut);
}

Value window_within_mask(Call& call) {
    CutImage input(call);
    input.pair_with(call["mask"]);
    input.look(element_radius(input));
    return call.give(input.cut);
}

Value thresholding(Call& call) {
    return call.give(elementwise_cut(call, std::array{&call["img"], &call["level"]}));
}

Value rescaling(Call& call) {
    if (call["from"].is_absent()) {
        call.refuse("without from= needs the range of the whole array");
    }
    return window<no_row>(call);
}

// A range that is not two numbers is a word, or is left to the function.
void require_range(const Call& call) {
    const Value& range = call["range"];
    const bool is_word = range.find_array() == nullptr && range.items().size() < 2;
    if (is_word && range.text() != "full") {
        call.refuse("without range= needs the range of the whole array");
    }
}

Value colouring(Call& call) {
    require_range(call);
    return window<no_row>(call);
}

Value colouring_of_labels(Call& call) {
    CutImage input(call);
    if (!call["img"].is_absent()) {
        input.pair_with(call["img"]);
        if (!call["range"].is_absent() || call["img"].array().type() != DType::uint8) {
            require_range(call);
        }
    }
    return call.give(input.cut);
}

Value binning(Call& call) {
    const CutImage input(call);
    if (call.has("axis")) {
        check_across(call, input.cut, call["axis"].whole_numbers(), spatial_rank(input.image));
    } else if (input.real("size") > 1) {
        call.refuse("changes the number of rows");
    }
    return call.give(input.cut);
}

Value turning(Call& call) {
    const CutImage input(call);
    const Axes plane = call.get<std::optional<Axes>>("axes").value_or(Axes{-2, -1});
    check_across(call, input.cut, plane, spatial_rank(input.image));
    return call.give(input.cut);
}

// A packed image is a dict, and its words are cut as the pixels were.
const Value& words_of(const Call& call, const Value& packed) {
    const auto* items = packed.get_if<List>();
    if (items == nullptr || items->size() != 4) {
        call.refuse("takes a packed image that is not cut");
    }
    return (*items)[(*items)[0].text() == "words" ? 1 : 3];
}

Value give_packed(const CutImage& input) {
    if (input.cut.axis + 1 == spatial_rank(input.image)) {
        input.call.refuse("packs pixels along the axis that is cut");
    }
    List dict = input.call.run().items();
    dict[1] = input.call.tracker().note(input.call.name(), dict[1].array(), input.cut);
    return dict;
}

Value packing(Call& call) {
    return give_packed(CutImage(call));
}

Value unpacking(Call& call) {
    const CutImage input(call, words_of(call, call["bits"]));
    if (input.cut.axis + 1 == spatial_rank(input.image)) {
        call.refuse("unpacks pixels along the axis that is cut");
    }
    return call.give(input.cut);
}

template <Radius Rows>
Value packed_window(Call& call) {
    CutImage input(call, words_of(call, call.arguments().front()));
    for (const std::string_view other : {"b", "mask"}) {
        if (!call[other].is_absent()) {
            input.pair_with(words_of(call, call[other]));
        }
    }
    input.look(Rows(input));
    return give_packed(input);
}

constexpr Rule rules_of_images[] = {
    {window<no_row>,
     "invert lookup adjust_gamma grey swap_rgb rgb_to_hsv hsv_to_rgb rgb_to_lab lab_to_rgb "
     "rgb_to_ycbcr ycbcr_to_rgb"},
    {thresholding, "threshold"},
    {rescaling, "rescale"},
    {colouring, "colour_map"},
    {colouring_of_labels, "colour_labels"},
    {binning, "block_reduce merge_slices"},
    {turning, "rotate"},

    {window<one_row>, "binomial sobel prewitt laplace outlines"},
    {window<box_radius>, "box_filter threshold_sauvola"},
    {window<blur_radius>, "gaussian gaussian_laplace unsharp"},
    {window<band_radius>, "difference_of_gaussians"},
    {window<bilateral_radius>, "bilateral"},
    {window<local_mean_radius>, "threshold_local"},
    {window<corner_radius>, "harris"},
    {window<weights_radius>, "correlate convolve"},
    {window<twice<weights_radius>>, "richardson_lucy"},
    {window<template_radius>, "match_template"},

    {window<element_radius>,
     "erode dilate morphological_gradient fuzzy_dilate fuzzy_erode min_filter max_filter "
     "median_filter percentile_filter"},
    {window<twice<element_radius>>, "opening closing tophat blackhat"},
    {window_within_mask, "conditional_dilate conditional_erode"},
    {window<repeats>, "erosion_distance"},
    {window<thinning_radius>, "thin"},

    {packing, "pack_bits"},
    {unpacking, "unpack_bits"},
    {packed_window<no_row>, "bits_not bits_and bits_or bits_and_not"},
    {packed_window<repeats>, "bits_life"},
    {packed_window<element_radius>, "bits_erode bits_dilate bits_gradient"},
    {packed_window<twice<element_radius>>, "bits_opening bits_closing bits_tophat bits_blackhat"},
};

}  // namespace

std::span<const Rule> image_rules() {
    return rules_of_images;
}

}  // namespace pinion::slabs
