#include "array/fft/fft.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/shape/rearrange.hpp"
#include "base/bounds.hpp"
#include "base/error.hpp"
#include "lang/functions/function.hpp"
#include "signal/samples.hpp"
#include "signal/spectrum/real_transforms.hpp"

namespace pinion {
namespace {

Array fft(const Array& a, const Axes& axes) {
    return fourier_transform(a, axes, Direction::forward);
}

Array fft2(const Array& a) {
    const auto rank = static_cast<std::int64_t>(spatial_rank(a));
    if (rank < 2) {
        throw Error({"VALUE", "SHAPE"}, "expected two axes but got shape {}", describe(a.shape()));
    }
    return fft(a, {rank - 2, rank - 1});
}

Array ifft(const Array& a, const Axes& axes, bool normalize) {
    Array result = fourier_transform(a, axes, Direction::inverse);
    if (!normalize || result.size() == 0) {
        return result;
    }
    return result * (1 / static_cast<double>(reduced_count(a.shape(), axes)));
}

Array rfft(const Array& a, std::optional<std::int64_t> n, std::int64_t axis) {
    const std::size_t along = resolve_axis(axis, a.rank());
    const std::int64_t length = check_at_least("length", n.value_or(a.extent(along)), 1);
    return signals::real_transform(signals::with_length(a, along, length), along);
}

Array irfft(const Array& a, std::optional<std::int64_t> n, std::int64_t axis, bool normalize) {
    const std::size_t along = resolve_axis(axis, a.rank());
    const std::int64_t length = check_at_least("length", n.value_or(2 * a.extent(along) - 2), 1);
    const Array sums = signals::inverse_real_transform(a, along, length);
    return normalize ? sums * (1 / static_cast<double>(length)) : sums;
}

Array frequencies_of_bins(const Array& bins, std::int64_t n, double step) {
    signals::check_positive("size of d", std::abs(step));
    return bins * (1 / (static_cast<double>(n) * step));
}

Array fftfreq(std::int64_t n, double step) {
    return frequencies_of_bins(signals::bin_numbers(check_at_least("n", n, 1)), n, step);
}

Array rfftfreq(std::int64_t n, double step) {
    return frequencies_of_bins(positions(check_at_least("n", n, 1) / 2 + 1), n, step);
}

template <int Sign>
Array shift_by_half(const Array& a, const std::optional<Axes>& axes) {
    const Axes resolved = resolve_axes(axes.value_or(all_axes(spatial_rank(a))), a.rank());
    Dims shifts;
    for (const std::int64_t axis : resolved) {
        shifts.push_back(Sign * (a.extent(static_cast<std::size_t>(axis)) / 2));
    }
    return roll(a, shifts, resolved);
}

constexpr std::array fourier_rows{
    function<fft>("fft", "a, axis=0", "The discrete Fourier transform along one axis or several.",
                  Origin::vectcl_subcommand),
    function<fft2>("fft2", "a",
                   "The transform along the last two axes, but for an image's channels."),
    function<ifft>("ifft", "a, axis=0, *, normalize=0",
                   "The inverse Fourier transform, which divides by the length only if asked.",
                   Origin::vectcl_subcommand),
    function<rfft>("rfft", "a, n=, axis=0",
                   "The transform of a real signal, cut or padded to n, up to half its rate."),
    function<irfft>("irfft", "a, n=, axis=0, *, normalize=1",
                    "The real signal of length n whose rfft is a."),
    function<fftfreq>("fftfreq", "n, d=1",
                      "The frequency of each bin of fft, for n samples d apart."),
    function<rfftfreq>("rfftfreq", "n, d=1", "The same for rfft."),
    function<shift_by_half<1>>("fftshift",
                               "a, axes=", "A spectrum with the frequency 0 moved to its middle."),
    function<shift_by_half<-1>>("ifftshift", "a, axes=", "The reverse of fftshift."),
};

}  // namespace

extern const FunctionGroup fourier_functions{"Fourier transforms", fourier_rows};

}  // namespace pinion
