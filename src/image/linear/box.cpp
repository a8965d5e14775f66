#include <algorithm>

#include "array/core/lines.hpp"
#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/shape/views.hpp"
#include "base/arithmetic.hpp"
#include "image/image.hpp"
#include "image/linear/compensated_sum.cl.hpp"
#include "image/linear/pass.hpp"
#include "image/linear/running_sums.cl.hpp"

namespace pinion {
namespace {

// With fewer adjacent lines, a CPU takes them one at a time, and a GPU transposes the image.
constexpr std::int64_t least_adjacent_lines = 32;

template <class REAL>
struct Compensated {
#include "image/linear/compensated_sum.cl"
};

// As running_sums.cl does.
template <class Real>
void sum_line(Real* out, const Real* in, const Lines& lines, std::int64_t size, Boundary boundary) {
    const auto sample = [&](std::int64_t position) {
        const std::int64_t from =
            inside_position(position - size / 2, lines.length, boundary.border);
        return from == outside ? static_cast<Real>(boundary.value) : in[from * lines.inner];
    };
    for (std::int64_t first = 0; first < lines.length; first += size) {
        const std::int64_t end = std::min(first + size, lines.length);
        typename Compensated<Real>::CompensatedSum sum{};
        for (std::int64_t at = first + size - 1; at >= first; --at) {
            sum = Compensated<Real>::plus_term(sum, sample(at));
            if (at < end) {
                out[at * lines.inner] = sum.value;
            }
        }
        sum = {};
        for (std::int64_t at = first + 1; at < end; ++at) {
            sum = Compensated<Real>::plus_term(sum, sample(at + size - 1));
            out[at * lines.inner] += sum.value;
        }
    }
}

template <class Real>
Array sum_on_host(const Array& image, const Lines& lines, std::int64_t size, const Pass& pass) {
    const Array samples = dense_on_host(cast(dense_on_host(image), pass.real));
    Array sums = new_image_like(image, pass.real);
    for (std::int64_t line = 0; line < lines.outer * lines.inner; ++line) {
        const std::int64_t start = line + line / lines.inner * (lines.length - 1) * lines.inner;
        sum_line(sums.writable_host_data<Real>() + start, samples.host_data<Real>() + start, lines,
                 size, pass.boundary);
    }
    return sums;
}

Array sum_on_device(const Array& image, const Lines& lines, std::int64_t size, const Pass& pass) {
    Device& device = *pass.device;
    const std::int64_t span = device.is_cpu() && lines.inner >= least_adjacent_lines ? 1024 : 1;
    const std::int64_t items =
        lines.outer * divide_up(lines.length, size) * divide_up(lines.inner, span);
    Defines defines = pass.defines(image, border_defines(true));
    defines.add("SPAN", span).add("BATCH", device.is_cpu() ? 1 : 8).add(compensated_sum_cl);
    const Array samples = dense_on_device(image, device);
    Array sums = new_image_like(image, pass.real);
    device.launch(device.kernel(running_sums_cl, "running_sums", defines),
                  Range::covering(static_cast<std::size_t>(items),
                                  device.group_size(device.is_cpu() ? 1 : 128)),
                  {sums.output(device), samples.input(device), size, lines.length, lines.inner,
                   items, pass.boundary.code(), pass.argument(pass.boundary.value)});
    return sums;
}

// The sums of `size` samples along an axis.
Array running_sums(const Array& image, std::size_t axis, std::int64_t size, const Pass& pass) {
    const Lines lines = Lines::along(image.shape(), axis);
    if (pass.device == nullptr) {
        return pass.real == DType::float32 ? sum_on_host<float>(image, lines, size, pass)
                                           : sum_on_host<double>(image, lines, size, pass);
    }
    if (!pass.device->is_cpu() && lines.inner < least_adjacent_lines && lines.outer > 1) {
        return swap_axes(running_sums(swap_axes(image, 0, axis), 0, size, pass), 0, axis);
    }
    return sum_on_device(image, lines, size, pass);
}

}  // namespace

Array box_filter(const Array& image, const Dims& size, Boundary boundary, DType type) {
    check_image(image);
    const Dims extents = window_size(size, image);
    Pass pass = Pass::of(image, boundary, type, 1).earlier();
    Array sums = image;
    std::vector<Taps> taps;
    double cells = 1;
    for (std::size_t axis = 0; axis < extents.size(); ++axis) {
        cells *= static_cast<double>(extents[axis]);
        if (extents[axis] <= most_direct_box) {
            taps.emplace_back(extents[axis], 1);
            continue;
        }
        taps.push_back({1});
        if (image.size() > 0) {
            sums = running_sums(sums, axis, extents[axis], pass);
            pass.boundary.value *= static_cast<double>(extents[axis]);
        }
    }
    return correlate_separable(sums, taps, pass.boundary, type, cells);
}

}  // namespace pinion
