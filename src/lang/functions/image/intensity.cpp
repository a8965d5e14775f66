#include "array/shape/views.hpp"
#include "image/image.hpp"
#include "image/intensity/clahe.hpp"
#include "image/intensity/equalize.hpp"
#include "image/intensity/points.hpp"
#include "image/intensity/thresholds.hpp"
#include "lang/functions/image/row.hpp"
#include "lang/functions/interval.hpp"

namespace pinion {
namespace {

template <ThresholdMethod Method>
Value threshold_by(const Array& image, std::int64_t bins) {
    const Array levels = choose_threshold(image, Method, bins);
    return plain(image.has_channels() ? levels : squeeze(levels));
}

Array cumulative_histogram(const Array& image, std::optional<std::int64_t> bins,
                           std::optional<Interval> range) {
    check_image(image);
    constexpr std::int64_t uint16_values = 65536;
    const bool is_by_value = image.type() == DType::uint16 && !bins && !range;
    return normalised_cumulative(
        is_by_value ? count_values(image, uint16_values) : histogram(image, bins, range),
        image.type());
}

constexpr std::array intensity_rows{
    image_function<invert>("invert", "img, *, channels=",
                           "The negative: the least sample of the type becomes the greatest."),
    image_function<threshold>("threshold", "img, level, top=, *, channels=",
                              "Full scale, or top, where a sample is above the level; else 0."),
    image_function<lookup>("lookup",
                           "img, table, *, channels=", "The table's entry for each sample."),
    image_function<rescale>("rescale", "img, from=, to=, *, type=, channels=",
                            "Maps one range of samples onto another, along a straight line."),
    image_function<adjust_gamma>("adjust_gamma", "img, gamma, gain=1, *, channels=",
                                 "Raises samples, as shares of full scale, to a power."),
    image_function<cumulative_histogram>(
        "cumulative_histogram", "img, bins=, range=, *, channels=",
        "The share of the samples up to each bin, at the image's full scale."),
    image_function<equalize>("equalize", "img, *, bins=256, channels=",
                             "Spreads the grey levels evenly over the full scale."),
    image_function<clahe>("clahe", "img, size=, *, clip=0.01, bins=256, channels=",
                          "Equalises tile by tile, with a limit on the contrast."),
    image_function<threshold_by<ThresholdMethod::otsu>>(
        "otsu", "img, *, bins=256, channels=",
        "The threshold with the greatest variance between the two classes."),
    image_function<threshold_by<ThresholdMethod::li>>(
        "threshold_li",
        "img, *, bins=4096, channels=", "The threshold with the least cross entropy."),
    image_function<threshold_by<ThresholdMethod::triangle>>(
        "threshold_triangle", "img, *, bins=256, channels=",
        "The threshold at the foot of the histogram's peak, towards its longer tail."),
};

}  // namespace

extern const FunctionGroup intensity_functions{"Image intensity", intensity_rows};

}  // namespace pinion
