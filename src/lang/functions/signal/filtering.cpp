#include <algorithm>

#include "array/shape/create.hpp"
#include "array/shape/views.hpp"
#include "base/error.hpp"
#include "lang/functions/signal/arguments.hpp"
#include "signal/filter/recursion.hpp"
#include "signal/filter/resample.hpp"
#include "signal/filter/savitzky_golay.hpp"

namespace pinion {

template <>
signals::Extension from_value(const Value& value) {
    return static_cast<signals::Extension>(
        choose("padtype", value.text(), {"odd", "even", "constant"}));
}

namespace signals {
namespace {

// `shape` is that of the state as the user sees it.
Value run_filter(const Cascade& cascade, const Array& x, std::size_t axis,
                 const std::optional<Array>& state, const Shape& shape) {
    if (!state) {
        return filter(cascade, x, axis, {}).samples;
    }
    // A state of fewer axes would stretch along the wrong ones.
    const bool fits = state->rank() == shape.size() && can_stretch(state->shape(), shape);
    if (!fits && state->size() != 1) {
        throw Error({"VALUE", "SHAPE"}, "zi must be 0 or have shape {}, but has {}",
                    describe(shape), describe(state->shape()));
    }
    const Filtered result = filter(cascade, x, axis, fits ? *state : flat(*state));
    return List{result.samples, reshape(*result.state, shape)};
}

Value sosfilt(const Array& sections, const Array& x, std::int64_t axis,
              const std::optional<Array>& state) {
    const Cascade cascade = Cascade::of_sections(sections);
    const std::size_t along = resolve_axis(axis, x.rank());
    return run_filter(cascade, x, along, state, state_shape(cascade, x, along));
}

Value lfilter(const Array& b, const Array& a, const Array& x, std::int64_t axis,
              const std::optional<Array>& state) {
    const Cascade cascade = Cascade::of_ratio(b, a);
    const std::size_t along = resolve_axis(axis, x.rank());
    Shape shape = state_shape(cascade, x, along);
    shape.erase(0);
    return run_filter(cascade, x, along, state, shape);
}

Array sosfilt_zi(const Array& sections) {
    const Cascade cascade = Cascade::of_sections(sections);
    return reshape(vector_of(cascade.steady_state()), {cascade.sections(), 2});
}

Array lfilter_zi(const Array& b, const Array& a) {
    return vector_of(Cascade::of_ratio(b, a).steady_state());
}

Array sosfiltfilt(const Array& sections, const Array& x, std::int64_t axis, Extension extension,
                  std::optional<std::int64_t> margin) {
    const Cascade cascade = Cascade::of_sections(sections);
    std::int64_t zeros = 0;
    std::int64_t poles = 0;
    for (std::int64_t index = 0; index < cascade.sections(); ++index) {
        zeros += cascade.section(index)[2] != 0 ? 2 : 1;
        poles += cascade.section(index)[4] != 0 ? 2 : 1;
    }
    return filter_both_ways(cascade, x, resolve_axis(axis, x.rank()), extension,
                            margin.value_or(3 * (std::max(zeros, poles) + 1)));
}

Array filtfilt(const Array& b, const Array& a, const Array& x, std::int64_t axis,
               Extension extension, std::optional<std::int64_t> margin) {
    const Cascade cascade = Cascade::of_ratio(b, a);
    return filter_both_ways(cascade, x, resolve_axis(axis, x.rank()), extension,
                            margin.value_or(3 * (cascade.order + 1)));
}

Array fftconvolve(const Array& a, const Array& b, Overlap overlap,
                  const std::optional<Axes>& axes) {
    return convolve(a, b, overlap, axes, Method::fft);
}

Array resample_poly(const Array& x, std::int64_t up, std::int64_t down, std::int64_t axis,
                    const WindowOrArray& window, const std::string& padding, double value) {
    using Kind = Surroundings::Kind;
    // The first five are in the order of Border.
    const std::size_t choice = choose(
        "padtype", padding, {"constant", "edge", "symmetric", "reflect", "wrap", "mean", "line"});
    const Surroundings surroundings =
        padding == "mean"   ? Surroundings{Kind::mean}
        : padding == "line" ? Surroundings{Kind::line, Border::nearest}
                            : Surroundings{Kind::border, static_cast<Border>(choice), value};
    return resample(x, up, down, axis, window, surroundings);
}

Array savgol_filter(const Array& x, std::int64_t window, std::int64_t degree,
                    std::int64_t derivative, double step, std::int64_t axis,
                    const std::string& mode, double value) {
    const std::size_t choice =
        choose("mode", mode, {"constant", "nearest", "reflect", "mirror", "wrap", "interp"});
    const auto border =
        mode == "interp" ? std::nullopt : std::optional(static_cast<Border>(choice));
    return savitzky_golay(x, {window, degree, derivative, step}, axis, border, value);
}

constexpr std::array filtering_rows{
    function<sosfilt>("sosfilt", "sos, x, axis=0, zi=",
                      "x through second-order sections; with a state zi, also the next state."),
    function<lfilter>("lfilter", "b, a, x, axis=0, zi=",
                      "The same for the filter with numerator b and denominator a."),
    function<sosfilt_zi>("sosfilt_zi", "sos", "The state after an input that has always been 1."),
    function<lfilter_zi>("lfilter_zi", "b, a", "The same for lfilter."),
    function<sosfiltfilt>("sosfiltfilt", R"(sos, x, axis=0, padtype="odd", padlen=)",
                          "x filtered forwards and then backwards, so that nothing is delayed."),
    function<filtfilt>("filtfilt", R"(b, a, x, axis=0, padtype="odd", padlen=)",
                       "The same for a numerator and a denominator."),
    function<savgol_filter>(
        "savgol_filter",
        R"(x, window_length, polyorder, deriv=0, delta=1, axis=0, mode="interp", cval=0)",
        "The value, or a derivative, of the polynomial fitted around each sample."),
    function<resample_poly>("resample_poly",
                            R"(x, up, down, axis=0, window="kaiser 5", padtype="constant", cval=0)",
                            "x at up / down times its rate, filtered against aliasing."),
    function<up_filter_down>(
        "upfirdn", "h, x, up=1, down=1, axis=0",
        "x with up - 1 zeros between samples, convolved with h, in steps of down."),
    function<fftconvolve>("fftconvolve", R"(in1, in2, mode="full", axes=)",
                          "The convolution of real or complex signals, by Fourier transforms."),
    function<correlation_lags>("correlation_lags", R"(in1_len, in2_len, mode="full")",
                               "The lag of each element that correlate gives with that mode."),
};

}  // namespace
}  // namespace signals

extern const FunctionGroup signal_filter_functions{"Filtering signals", signals::filtering_rows};

}  // namespace pinion
