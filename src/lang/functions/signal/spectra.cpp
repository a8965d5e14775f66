#include "signal/spectrum/spectra.hpp"

#include <algorithm>
#include <numbers>

#include "array/operations/elementwise.hpp"
#include "array/shape/views.hpp"
#include "base/bounds.hpp"
#include "lang/functions/signal/arguments.hpp"
#include "signal/calculus.hpp"
#include "signal/spectrum/real_transforms.hpp"

namespace pinion::signals {
namespace {

constexpr std::int64_t usual_segment = 256;

struct SegmentOptions {
    double rate;
    WindowOrArray window;
    std::optional<std::int64_t> width;
    std::optional<std::int64_t> overlap;
    std::optional<std::int64_t> length;
    Value trend;
    bool is_one_sided;
    std::string scaling;
};

// A named window shrinks to fit a short signal, unless its samples may lie along another axis.
Numbers segment_window(const SegmentOptions& options, const Array& x, std::size_t axis) {
    if (const auto* named = std::get_if<Window>(&options.window)) {
        const std::int64_t width =
            check_at_least("nperseg", options.width.value_or(usual_segment), 1);
        const std::int64_t samples = x.extent(axis);
        if (samples < std::min(width, std::ranges::max(x.shape()))) {
            throw Error({"VALUE", "SHAPE"},
                        "a segment has {} samples, but axis {} of shape {} has {}: give the axis "
                        "of time, or a smaller nperseg",
                        width, axis, describe(x.shape()), samples);
        }
        return window_of(*named, std::min(width, samples), Symmetry::periodic);
    }
    const Array window = as_vector(std::get<Array>(options.window), "a window");
    if (options.width.value_or(window.size()) != window.size()) {
        throw Error({"VALUE", "SHAPE"}, "nperseg is {}, but the window has {} samples",
                    *options.width, window.size());
    }
    return numbers_of(window, "the window");
}

std::optional<TrendKind> segment_trend(const Value& value) {
    if (is_name(value) && !boolean_word(value)) {
        return from_value<TrendKind>(value);
    }
    return from_value<bool>(value) ? std::optional(TrendKind::constant) : std::nullopt;
}

// By default, segments overlap by one part in `overlap_parts`.
Segmenting segmenting_for(const Array& x, std::size_t axis, const SegmentOptions& options,
                          std::int64_t overlap_parts) {
    check_length("a spectrum", x, axis, 1);
    Numbers window = segment_window(options, x, axis);
    const std::int64_t width = std::ssize(window);
    check_length("this window", x, axis, width);
    const std::int64_t overlap = options.overlap.value_or(width / overlap_parts);
    return {std::move(window),
            width - check_between<std::int64_t>("noverlap", overlap, 0, width - 1),
            check_taps("nfft", check_at_least("nfft", options.length.value_or(width), width)),
            segment_trend(options.trend),
            options.is_one_sided && !is_complex(x.type()),
            choose("scaling", options.scaling, {"density", "spectrum"}) == 0,
            check_positive("fs", options.rate)};
}

using Count = std::optional<std::int64_t>;

List welch(const Array& x, double rate, const WindowOrArray& window, Count width, Count overlap,
           Count length, const Value& trend, bool is_one_sided, const std::string& scaling,
           std::int64_t axis, const std::string& average) {
    const std::size_t along = resolve_axis(axis, x.rank());
    const Segmenting segmenting = segmenting_for(
        x, along, {rate, window, width, overlap, length, trend, is_one_sided, scaling}, 2);
    const auto estimate =
        choose("average", average, {"mean", "median"}) == 0 ? mean_power : median_power;
    return {segmenting.frequencies(), estimate(x, along, segmenting)};
}

Array spectra_in_mode(const Array& x, std::size_t axis, const Segmenting& segmenting,
                      const std::string& mode) {
    if (choose("mode", mode, {"psd", "complex", "magnitude", "angle", "phase"}) == 0) {
        return segment_powers(x, axis, segmenting);
    }
    Array bins = segment_transforms(x, axis, segmenting);
    if (mode == "complex") {
        return bins;
    }
    const Array part = apply(mode == "magnitude" ? op::abs : op::arg, bins);
    using std::numbers::pi;
    return mode == "phase" ? unwrap(part, pi, static_cast<std::int64_t>(axis), 2 * pi) : part;
}

List spectrogram(const Array& x, double rate, const WindowOrArray& window, Count width,
                 Count overlap, Count length, const Value& trend, bool is_one_sided,
                 const std::string& scaling, std::int64_t axis, const std::string& mode) {
    const std::size_t along = resolve_axis(axis, x.rank());
    const Segmenting segmenting = segmenting_for(
        x, along, {rate, window, width, overlap, length, trend, is_one_sided, scaling}, 8);
    return {segmenting.frequencies(), segmenting.times(x.extent(along)),
            spectra_in_mode(x, along, segmenting, mode)};
}

Array hilbert(const Array& x, Count length, std::int64_t axis) {
    const std::size_t along = resolve_axis(axis, x.rank());
    check_length("hilbert", x, along, 1);
    const std::int64_t count = check_at_least("N", length.value_or(x.extent(along)), 1);
    return analytic_signal(with_length(x, along, count), along);
}

constexpr std::array spectrum_rows{
    function<welch>("welch",
                    R"(x, fs=1, window="hann", nperseg=, noverlap=, nfft=, detrend="constant", )"
                    R"(return_onesided=1, scaling="density", axis=0, average="mean")",
                    "The frequencies, and the power at each, averaged over overlapping segments."),
    function<spectrogram>(
        "spectrogram",
        R"(x, fs=1, window="tukey 0.25", nperseg=, noverlap=, nfft=, detrend="constant", )"
        R"(return_onesided=1, scaling="density", axis=0, mode="psd")",
        "The frequencies, the times, and the spectrum of each segment, with time as the last "
        "axis."),
    function<hilbert>("hilbert", "x, N=, axis=0",
                      "The analytic signal: abs gives its envelope, and arg its phase."),
};

}  // namespace
}  // namespace pinion::signals

namespace pinion {

extern const FunctionGroup spectrum_functions{"Spectra", signals::spectrum_rows};

}  // namespace pinion
