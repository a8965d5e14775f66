#include "image/linear/filters.hpp"

#include <algorithm>

#include "array/operations/elementwise.hpp"
#include "base/error.hpp"
#include "image/image.hpp"
#include "image/linear/bilateral.hpp"
#include "image/linear/features.hpp"
#include "image/linear/restore.hpp"
#include "image/samples.hpp"
#include "lang/functions/image/row.hpp"
#include "lang/functions/signal/arguments.hpp"

namespace pinion {

template <>
Coverage from_value(const Value& value) {
    if (value.text() == "full") {
        throw Error({"VALUE", "CHOICE"}, R"(for the full convolution, write mode="full")");
    }
    return static_cast<Coverage>(choose("output", value.text(), {"same", "valid"}));
}

template <>
Summation from_value(const Value& value) {
    return static_cast<Summation>(choose("method", value.text(), {"auto", "direct", "fft"}));
}

template <>
LocalMean from_value(const Value& value) {
    return static_cast<LocalMean>(choose("method", value.text(), {"mean", "gaussian"}));
}

namespace {

using Reals = std::vector<double>;
using Type = std::optional<DType>;
using SpatialAxis = std::optional<std::int64_t>;

DType real_type(const Array& image, Type type) {
    return result_type_for(image, type.value_or(working_type(image.type())));
}

DType blur_type(const Array& image, Type type) {
    return result_type_for(image, type.value_or(averaged_type(image.type())));
}

// With a mode, the operands are signals.
template <auto Filter, auto SignalFilter>
Array weighted(const Array& image, const Array& weights, std::optional<signals::Overlap> mode,
               SpatialAxis axis, Coverage coverage, Summation summation, Type type,
               std::optional<Border> border, double value) {
    if (mode) {
        if (coverage != Coverage::same || type || border || value != 0) {
            throw Error({"USAGE"}, "mode= does not go with output=, type=, border= or value=");
        }
        return SignalFilter(image, weights, *mode, axis ? std::optional(Axes{*axis}) : std::nullopt,
                            static_cast<signals::Method>(summation));
    }
    if (is_complex(image.type()) || is_complex(weights.type())) {
        throw Error({"VALUE", "TYPE"},
                    R"(complex operands need a mode: "full", "same" or "valid")");
    }
    const Array window = weights_along(weights, image, axis);
    const DType result = type ? result_type_for(image, type) : correlation_type(image, window);
    return Filter(image, window, {border.value_or(Border::nearest), value}, result, coverage,
                  summation);
}

Array blur_binomial(const Array& image, Type type, Boundary boundary) {
    return binomial(image, boundary, blur_type(image, type));
}

Array blur_box(const Array& image, const Dims& size, Type type, Boundary boundary) {
    return box_filter(image, size, boundary, blur_type(image, type));
}

Array blur_gaussian(const Array& image, const Reals& sigma, const Dims& order, const Reals& spacing,
                    Type type, Boundary boundary) {
    const bool is_blur = std::all_of(order.begin(), order.end(), [](auto n) { return n == 0; });
    return gaussian(image, sigma, boundary,
                    is_blur ? blur_type(image, type) : real_type(image, type), order, spacing);
}

// The derivative along an axis, or without one the length of the gradient.
template <auto Derivative>
Array edges(const Array& image, SpatialAxis axis, Type type, Boundary boundary) {
    const DType result = real_type(image, type);
    if (axis) {
        return Derivative(image, *axis, boundary, result);
    }
    const DType real = computing_type(image, result);
    // The squares of integers neither overflow nor vanish, and cost less than `hypot`.
    const bool adds_squares = is_exact(image.type());
    const Array first = Derivative(image, 0, boundary, real);
    Array total = adds_squares ? square(first) : apply(op::abs, first);
    for (std::int64_t next = 1; next < static_cast<std::int64_t>(spatial_rank(image)); ++next) {
        const Array slope = Derivative(image, next, boundary, real);
        total = adds_squares ? total + square(slope) : apply(op::hypot, total, slope);
    }
    return round_to(adds_squares ? apply(op::sqrt, total) : total, result);
}

Array second_differences(const Array& image, Type type, Boundary boundary) {
    return laplace(image, boundary, real_type(image, type));
}

Array blurred_laplace(const Array& image, const Reals& sigma, const Reals& spacing, Type type,
                      Boundary boundary) {
    return gaussian_laplace(image, sigma, boundary, real_type(image, type), spacing);
}

Array band_pass(const Array& image, const Reals& sigma, std::optional<Reals> wide_sigma,
                const Reals& spacing, Type type, Boundary boundary) {
    // The ratio at which the difference comes close to a Laplacian of a Gaussian.
    constexpr double usual_ratio = 1.6;
    if (!wide_sigma) {
        wide_sigma = sigma;
        for (double& spread : *wide_sigma) {
            spread *= usual_ratio;
        }
    }
    const DType result = real_type(image, type);
    const DType real = computing_type(image, result);
    const Array fine = gaussian(image, sigma, boundary, real, {0}, spacing);
    return round_to(fine - gaussian(image, *wide_sigma, boundary, real, {0}, spacing), result);
}

Array sharpen(const Array& image, const Reals& sigma, double amount, Type type, Boundary boundary) {
    return unsharp(image, sigma, amount, boundary, blur_type(image, type));
}

Array blur_bilateral(const Array& image, const Reals& sigma, double sigma_value,
                     const std::optional<Dims>& size, Type type, Boundary boundary) {
    return bilateral(image, sigma, sigma_value, size, boundary, blur_type(image, type));
}

Array deconvolve(const Array& image, const Array& psf, std::int64_t repeat, SpatialAxis axis,
                 Type type, Boundary boundary) {
    return richardson_lucy(image, weights_along(psf, image, axis), repeat, boundary,
                           real_type(image, type));
}

#define BORDER "border=\"nearest\", value=0, channels="

constexpr std::string_view weighted_parameters =
    R"(img, w, mode=, *, axis=, output="same", method="auto", type=, border=, value=0, channels=)";

constexpr std::array linear_filter_rows{
    image_function<weighted<correlate, signals::correlate>>(
        "correlate", weighted_parameters,
        "The sum of the weights times the pixels under them, around each pixel; with a mode, the "
        "correlation of signals."),
    image_function<weighted<convolve, signals::convolve>>(
        "convolve", weighted_parameters,
        "The correlation with the weights reflected about their centre; with a mode, the "
        "convolution of signals."),
    image_function<blur_binomial>("binomial", "img, *, type=, " BORDER,
                                  "A blur by (1 2 1) / 4 along each axis."),
    image_function<blur_box>("box_filter", "img, size, *, type=, " BORDER,
                             "The mean of a box around each pixel."),
    image_function<blur_gaussian>("gaussian", "img, sigma, *, order=0, spacing=1, type=, " BORDER,
                                  "A Gaussian blur, or its derivative of an order for each axis."),
    image_function<edges<sobel>>("sobel", "img, axis=, *, type=, " BORDER,
                                 "Sobel's derivative along an axis, or the gradient's length."),
    image_function<edges<prewitt>>("prewitt", "img, axis=, *, type=, " BORDER,
                                   "Prewitt's derivative along an axis, or the gradient's length."),
    image_function<second_differences>("laplace", "img, *, type=, " BORDER,
                                       "The sum of the second differences along each axis."),
    image_function<blurred_laplace>("gaussian_laplace", "img, sigma, *, spacing=1, type=, " BORDER,
                                    "The sum of a Gaussian blur's second derivatives."),
    image_function<band_pass>("difference_of_gaussians",
                              "img, sigma, wide_sigma=, *, spacing=1, type=, " BORDER,
                              "A Gaussian blur less a wider one."),
    image_function<sharpen>("unsharp", "img, sigma=1, amount=1, *, type=, " BORDER,
                            "The image plus an amount of its difference from a Gaussian blur."),
    image_function<blur_bilateral>("bilateral", "img, sigma, sigma_value, *, size=, type=, " BORDER,
                                   "A blur among pixels of like value, which keeps edges."),
    image_function<deconvolve>("richardson_lucy", "img, psf, repeat=50, *, axis=, type=, " BORDER,
                               "An estimate of the image before it was convolved with psf."),
    image_function<match_template>(
        "match_template", "img, template, *, output=\"valid\", " BORDER,
        "The correlation coefficient of a template with each part of an image."),
    image_function<integral_image>(
        "integral_image", "img, *, channels=", "The running sums along every spatial axis."),
    image_function<threshold_local>("threshold_local",
                                    "img, size, offset=0, *, method=\"mean\", " BORDER,
                                    "A threshold for each pixel: the local mean less an offset."),
    image_function<threshold_sauvola>(
        "threshold_sauvola", "img, size=15, *, k=0.2, r=, " BORDER,
        "A threshold for each pixel, from the local mean and standard deviation."),
    image_function<harris>("harris", "img, sigma=1, *, k=0.05, " BORDER,
                           "Harris's response, which is high at corners."),
};

#undef BORDER

}  // namespace

extern const FunctionGroup linear_filter_functions{"Linear image filters", linear_filter_rows};

}  // namespace pinion
