#include "image/linear/restore.hpp"

#include "array/operations/elementwise.hpp"
#include "array/shape/create.hpp"
#include "image/checks.hpp"
#include "image/linear/filters.hpp"
#include "image/samples.hpp"

namespace pinion {

Array unsharp(const Array& image, const std::vector<double>& sigma, double amount,
              Boundary boundary, DType type) {
    const DType real = computing_type(image, type);
    const Array blurred = gaussian(image, sigma, boundary, real);
    const Array samples = cast(image, real);
    return round_to(samples + (samples - blurred) * amount, type);
}

Array richardson_lucy(const Array& image, const Array& psf, std::int64_t repeat, Boundary boundary,
                      DType type) {
    check_image(image);
    check_repeat(repeat, 1);
    const DType real = computing_type(image, type);
    const Array observed = cast(image, real);
    Array estimate = full(Scalar(0.5).cast(real), image.shape()).with_channels_of(image);
    for (std::int64_t step = 0; step < repeat; ++step) {
        const Array blurred = convolve(estimate, psf, boundary, real);
        // A dark region would divide 0 by 0. A small addend instead would spoil faint images.
        const Array ratio = where(blurred == 0, blurred, observed / blurred);
        estimate = estimate * correlate(ratio, psf, {boundary.border, 0}, real);
    }
    return round_to(estimate, type);
}

}  // namespace pinion
