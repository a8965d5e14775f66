#include <cmath>
#include <limits>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/shape/create.hpp"
#include "base/arithmetic.hpp"
#include "base/error.hpp"
#include "image/checks.hpp"
#include "image/features/canny.cl.hpp"
#include "image/features/features.hpp"
#include "image/image.hpp"
#include "image/label/label.hpp"
#include "image/linear/filters.hpp"
#include "image/plain_kernel.hpp"
#include "image/samples.hpp"

namespace pinion {
namespace {

template <class REAL>
struct Kernels : PlainKernels {
    static REAL sqrt(REAL x) { return std::sqrt(x); }
    static REAL fabs(REAL x) { return std::abs(x); }

#define kernel
#define global
#include "image/features/canny.cl"
#undef kernel
#undef global
};

// A border of zeros would itself be an edge, so it counts as no pixels at all.
Array smooth(const Array& image, const std::vector<double>& sigma, Boundary boundary) {
    const DType type = working_type(image.type());
    Array blurred = gaussian(image, sigma, boundary, type);
    if (boundary.border != Border::constant || boundary.value != 0) {
        return blurred;
    }
    const Array ones = full(Scalar(1).cast(type), image.shape());
    return blurred / gaussian(ones.with_channels_of(image), sigma, boundary, type);
}

}  // namespace

Array canny(const Array& image, const std::vector<double>& sigma, std::optional<double> low,
            std::optional<double> high, Boundary boundary) {
    check_image(image);
    check_two_axes(image, "canny");
    constexpr std::int64_t most_samples = std::numeric_limits<std::int32_t>::max();
    if (image.size() > most_samples) {
        throw Error({"LIMIT", "SIZE"}, "can't find edges in {} samples: the limit is {}",
                    image.size(), most_samples);
    }
    if (!low && !high) {
        check_full_scale(image, "high=");
    }
    const double upper =
        high.value_or(low ? 2 * *low : 0.2 * full_scale(image.type()).as<double>());
    const double lower = low.value_or(upper / 2);
    if (!(0 <= lower && lower <= upper)) {
        throw Error({"VALUE", "RANGE"}, "bad thresholds {} and {}: must have 0 <= low <= high",
                    lower, upper);
    }

    const double factor = is_exact(image.type()) ? 1 : factor_for_squares(upper, image.type());
    const Array smoothed = smooth(image, sigma, boundary);
    const Array blurred = factor == 1 ? smoothed : smoothed * factor;
    if (image.size() == 0) {
        return cast(blurred, DType::boolean);
    }
    Device* const device = choose_device(blurred);
    const Array samples =
        device != nullptr ? dense_on_device(blurred, *device) : dense_on_host(blurred);
    const Array weak = new_image_like(image, DType::boolean);
    const Array strong = new_image_like(image, DType::boolean);
    const PlainProgram program(device, canny_cl,
                               Defines().add("REAL", opencl_name(samples.type())));
    const std::int64_t run = device != nullptr && !device->is_cpu() ? 1 : 64;
    const std::int64_t width = image.extent(1);
    const auto find_ridges = [&](auto body) {
        program.run("find_ridges", body, image.size() / width * divide_up(width, run), weak, strong,
                    samples, image.extent(0), width, channel_count(image), run, lower * factor,
                    upper * factor);
    };
    if (samples.type() == DType::float32) {
        find_ridges(&Kernels<float>::find_ridges);
    } else {
        find_ridges(&Kernels<double>::find_ridges);
    }
    return keep_marked(weak, strong, 2);
}

}  // namespace pinion
