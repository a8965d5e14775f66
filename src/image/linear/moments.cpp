#include "image/linear/moments.hpp"

#include <cmath>

#include "array/core/lines.hpp"
#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "base/arithmetic.hpp"
#include "image/image.hpp"
#include "image/linear/moments.cl.hpp"
#include "image/linear/pass.hpp"
#include "image/plain_kernel.hpp"

namespace pinion {
namespace {

template <class REAL>
struct MomentKernels : PlainKernels {
    using INDEX = std::int64_t;

    static REAL sqrt(REAL x) { return std::sqrt(x); }
    static REAL fabs(REAL x) { return std::abs(x); }

#define kernel
#define global
#include "image/border.cl"
#include "image/linear/moments.cl"
#undef OUTSIDE
#undef kernel
#undef global
};

// float64 has digits to spare for the squares of 16-bit integers, and the tuned kernels add them.
LocalMoments from_squares(const Array& image, const Dims& size, Boundary boundary) {
    const Array means = box_filter(image, size, boundary, DType::float64);
    const Array power =
        box_filter(square(cast(image, DType::float64)), size,
                   {boundary.border, boundary.value * boundary.value}, DType::float64);
    const Array variance = cast(maximum(power - square(means), 0), DType::float32);
    return {cast(means, DType::float32), apply(op::sqrt, variance)};
}

template <class Real>
LocalMoments about_pivots(const Array& image, const Dims& size, Boundary boundary) {
    constexpr DType real = dtype_of<Real>();
    Device* const device = choose_device(image.size(), real, {&image}, HostCost{100});
    Defines defines = border_defines(true);
    defines.add("REAL", opencl_name(real));
    const PlainProgram program(device, moments_cl, defines);

    const Array samples = cast(image, real);
    const Array dense =
        device != nullptr ? dense_on_device(samples, *device) : dense_on_host(samples);
    // The pivots, shifts and deviations of moments.cl.
    std::array boxes{dense, dense, dense};
    for (std::size_t axis = 0; axis < size.size(); ++axis) {
        const Lines lines = Lines::along(image.shape(), axis);
        const std::int64_t block = size[axis] <= most_direct_box ? 1 : size[axis];
        const std::array wider{new_image_like(image, real), new_image_like(image, real),
                               new_image_like(image, real)};
        program.run("widen_boxes", &MomentKernels<Real>::widen_boxes,
                    lines.outer * divide_up(lines.length, block) * lines.inner, wider[0], wider[1],
                    wider[2], boxes[0], boxes[1], boxes[2], axis == 0, lines.length, lines.inner,
                    size[axis], block, boundary.code(), boundary.value);
        boxes = wider;
    }
    return {boxes[0] + boxes[1], boxes[2]};
}

}  // namespace

LocalMoments local_moments(const Array& image, const Dims& size, Boundary boundary) {
    check_image(image);
    const Dims extents = window_size(size, image);
    const DType real = working_type(image.type());
    if (image.size() == 0) {
        return {cast(image, real), cast(image, real)};
    }
    if (size_of(image.type()) <= 2 && widest_real(image) == DType::float64) {
        return from_squares(image, extents, boundary);
    }
    return real == DType::float32 ? about_pivots<float>(image, extents, boundary)
                                  : about_pivots<double>(image, extents, boundary);
}

DType widest_real(const Array& image) {
    const Device* const device = choose_device(image);
    return device == nullptr || device->info().has_float64 ? DType::float64
                                                           : working_type(image.type());
}

}  // namespace pinion
