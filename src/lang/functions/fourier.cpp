#include "array/fft/fft.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "base/error.hpp"
#include "lang/functions/function.hpp"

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

constexpr std::array fourier_rows{
    function<fft>("fft", "a, axis=0", "The discrete Fourier transform along one axis or several.",
                  Origin::vectcl_subcommand),
    function<fft2>("fft2", "a",
                   "The transform along the last two axes, but for an image's channels."),
    function<ifft>("ifft", "a, axis=0, *, normalize=0",
                   "The inverse Fourier transform, which divides by the length only if asked.",
                   Origin::vectcl_subcommand),
};

}  // namespace

extern const FunctionGroup fourier_functions{"Fourier transforms", fourier_rows};

}  // namespace pinion
