#include "image/linear/pass.hpp"

#include <algorithm>
#include <cmath>

#include "array/core/placement.hpp"
#include "array/device/macros.cl.hpp"
#include "array/operations/elementwise.hpp"
#include "array/shape/create.hpp"
#include "image/image.hpp"
#include "image/linear/general.cl.hpp"
#include "image/linear/rounding.cl.hpp"
#include "image/samples.hpp"
#include "image/window.hpp"

namespace pinion {
namespace {

// So many terms weigh as one element does in the choice between the host and a device.
constexpr std::int64_t terms_in_a_step = 16;

template <class Real>
Real add_term(Real sum, double weight, Real sample) {
    const auto rounded = static_cast<Real>(weight);
    return rounded != 0 ? std::fma(rounded, sample, sum) : sum;
}

template <class Real>
double filtered_constant(double value, const Taps& taps) {
    Real sum = 0;
    for (const double weight : taps) {
        sum = add_term(sum, weight, static_cast<Real>(value));
    }
    return sum;
}

template <class Real>
Array correlate_on_host(const Array& image, const Window& window, const Pass& pass) {
    const WindowWalk walk(image, window, pass.boundary.border);
    const Array samples = dense_on_host(cast(dense_on_host(image), pass.real));
    const Array sums = new_image_like(image, pass.real);
    const Real* const in = samples.host_data<Real>();
    Real* const out = sums.writable_host_data<Real>();
    const auto value = static_cast<Real>(pass.boundary.value);
    std::vector<std::int64_t> cells;
    for (std::int64_t index = 0; index < image.size(); ++index) {
        walk.neighbours(index, cells);
        Real sum = 0;
        for (std::size_t cell = 0; cell < cells.size(); ++cell) {
            sum = add_term(sum, window.weights()[cell],
                           cells[cell] == outside ? value : in[cells[cell]]);
        }
        out[index] = sum / static_cast<Real>(pass.divisor);
    }
    return saturate(sums, pass.result);
}

Array correlate_on_device(const Array& image, const Window& window, const Pass& pass) {
    Device& device = *pass.device;
    const WindowWalk walk(image, window, pass.boundary.border);
    const Array samples = dense_on_device(image, device);
    // A buffer cannot be empty, though a window of zeros is.
    const Array weights = pass.reals(window.size() > 0 ? window.weights() : Taps{0});
    Array result = new_image_like(image, pass.result);
    device.launch(device.kernel(general_cl, "correlate", pass.defines(image, walk.defines())),
                  Range::covering(static_cast<std::size_t>(image.size()), device.group_size(64)),
                  {result.output(device), samples.input(device), walk.table().input(device),
                   weights.input(device), pass.argument(pass.boundary.value),
                   pass.argument(pass.divisor), image.size()});
    return result;
}

}  // namespace

Pass Pass::of(const Array& image, Boundary boundary, DType type, std::int64_t terms) {
    const DType real = computing_type(image, type);
    const double steps = static_cast<double>(image.size()) *
                         static_cast<double>(std::max<std::int64_t>(terms / terms_in_a_step, 1));
    const bool is_short_integer = kind_of(type) == Kind::integer && size_of(type) <= 2;
    return {choose_device(static_cast<std::int64_t>(std::min(steps, 0x1p61)), real, {&image},
                          HostCost{80}),
            boundary, real, is_short_integer ? type : real};
}

void Pass::follow(const Taps& taps) {
    boundary.value = real == DType::float32 ? filtered_constant<float>(boundary.value, taps)
                                            : filtered_constant<double>(boundary.value, taps);
}

Defines Pass::defines(const Array& image, Defines border) const {
    border.add("IN", opencl_name(image.type()))
        .add("OUT", opencl_name(result))
        .add("REAL", opencl_name(real))
        .add("ROUNDS", result != real ? 1 : 0)
        .add(macros_cl)
        .add(rounding_cl);
    return border;
}

KernelArg Pass::argument(double number) const {
    return real == DType::float32 ? KernelArg(static_cast<float>(number)) : KernelArg(number);
}

Array Pass::reals(std::span<const double> numbers) const {
    Array vector(real, {static_cast<std::int64_t>(numbers.size())});
    if (real == DType::float32) {
        std::copy(numbers.begin(), numbers.end(), vector.writable_host_data<float>());
    } else {
        std::copy(numbers.begin(), numbers.end(), vector.writable_host_data<double>());
    }
    return vector;
}

Array correlate_generally(const Array& image, const Stencil& stencil, const Pass& pass) {
    const Window window =
        Window::of(from_memory(stencil.weights.data(), DType::float64, stencil.shape), image);
    if (pass.device != nullptr) {
        return correlate_on_device(image, window, pass);
    }
    return pass.real == DType::float32 ? correlate_on_host<float>(image, window, pass)
                                       : correlate_on_host<double>(image, window, pass);
}

}  // namespace pinion
