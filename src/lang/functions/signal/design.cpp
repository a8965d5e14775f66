#include "array/shape/create.hpp"
#include "array/shape/views.hpp"
#include "base/error.hpp"
#include "lang/functions/signal/arguments.hpp"
#include "signal/design/fir_design.hpp"
#include "signal/design/iir_design.hpp"

namespace pinion {

template <>
signals::Band from_value(const Value& value) {
    return static_cast<signals::Band>(
        choose("btype", value.text(),
               {"lowpass", "highpass", "bandpass", "bandstop", "low", "high", "band", "stop"}) %
        4);
}

template <>
signals::BesselNorm from_value(const Value& value) {
    return static_cast<signals::BesselNorm>(
        choose("norm", value.text(), {"phase", "delay", "mag"}));
}

namespace signals {
namespace {

Numbers edges_of(const Array& frequencies, double rate) {
    return relative_frequencies(numbers_of(as_vector(frequencies, "frequencies"), "frequencies"),
                                rate);
}

Value in_form(const Design& design, const std::string& output) {
    if (choose("output", output, {"sos", "ba"}) == 1) {
        const Ratio ratio = single_ratio(design);
        return List{vector_of(ratio.numerator), vector_of(ratio.denominator)};
    }
    Numbers rows;
    for (const auto& [numerator, denominator] : design.sections) {
        rows.insert(rows.end(), numerator.begin(), numerator.end());
        rows.insert(rows.end(), denominator.begin(), denominator.end());
    }
    return reshape(vector_of(rows), {std::ssize(design.sections), 6});
}

Value design_butter(std::int64_t order, const Array& edges, Band band, const std::string& output,
                    double rate) {
    return in_form(digital_filter(butterworth(order), band, edges_of(edges, rate)), output);
}

Value design_cheby1(std::int64_t order, double ripple, const Array& edges, Band band,
                    const std::string& output, double rate) {
    return in_form(digital_filter(chebyshev(order, ripple), band, edges_of(edges, rate)), output);
}

Value design_bessel(std::int64_t order, const Array& edges, Band band, const std::string& output,
                    BesselNorm norm, double rate) {
    return in_form(digital_filter(bessel(order, norm), band, edges_of(edges, rate)), output);
}

Value design_notch(double frequency, double quality, double rate, const std::string& output) {
    return in_form(notch_filter(relative_frequencies({frequency}, rate)[0], quality), output);
}

// A boolean, or the name of a band.
bool passes_zero(const Value& value, const Numbers& edges) {
    if (!is_name(value) || boolean_word(value)) {
        return from_value<bool>(value);
    }
    const auto band = from_value<Band>(value);
    if (edges.size() < 2 || band == Band::lowpass || band == Band::highpass) {
        check_edges(band, edges);
    }
    return band == Band::lowpass || band == Band::bandstop;
}

Array firwin(std::int64_t taps, const Array& cutoff, std::optional<double> width,
             const Window& window, const Value& pass_zero, bool scale, double rate) {
    const Numbers edges = edges_of(cutoff, rate);
    const Window taper =
        width ? window_for_transition(taps, 2 * check_positive("width", *width) / rate) : window;
    return vector_of(windowed_filter(taps, edges, taper, passes_zero(pass_zero, edges), scale));
}

Array get_window(const Window& window, std::int64_t length, bool is_periodic) {
    return vector_of(
        window_of(window, length, is_periodic ? Symmetry::periodic : Symmetry::symmetric));
}

Array hann(std::int64_t length, bool is_symmetric) {
    return get_window({"hann"}, length, !is_symmetric);
}

Array hamming(std::int64_t length, bool is_symmetric) {
    return get_window({"hamming"}, length, !is_symmetric);
}

Array blackman(std::int64_t length, bool is_symmetric) {
    return get_window({"blackman"}, length, !is_symmetric);
}

Array kaiser(std::int64_t length, double beta, bool is_symmetric) {
    return get_window({"kaiser", beta}, length, !is_symmetric);
}

constexpr std::array design_rows{
    function<design_butter>("butter", R"(N, Wn, btype="lowpass", *, output="sos", fs=2)",
                            "A Butterworth filter of order N, whose pass band is flat."),
    function<design_cheby1>("cheby1", R"(N, rp, Wn, btype="lowpass", *, output="sos", fs=2)",
                            "A Chebyshev filter: steeper, for a ripple of rp decibels."),
    function<design_bessel>("bessel",
                            R"(N, Wn, btype="lowpass", *, output="sos", norm="phase", fs=2)",
                            "A Bessel filter, which keeps the shape of a pulse."),
    function<design_notch>("iirnotch", R"(w0, Q, fs=2, *, output="sos")",
                           "A filter that removes the frequency w0, over a width of w0 / Q."),
    function<firwin>("firwin",
                     R"(numtaps, cutoff, *, width=, window="hamming", pass_zero=1, scale=1, fs=2)",
                     "The taps of a finite filter that passes and stops in turn at each cutoff."),
    function<get_window>("get_window", "window, Nx, fftbins=1",
                         "A window by name: periodic, as for spectra, or else symmetric."),
    function<hann>("hann", "M, sym=1", "Hann's window."),
    function<hamming>("hamming", "M, sym=1", "Hamming's window."),
    function<blackman>("blackman", "M, sym=1", "Blackman's window."),
    function<kaiser>("kaiser", "M, beta, sym=1", "Kaiser's window."),
};

}  // namespace
}  // namespace signals

extern const FunctionGroup filter_design_functions{"Designing filters", signals::design_rows};

}  // namespace pinion
