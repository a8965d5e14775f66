#include <algorithm>

#include "array/core/lines.hpp"
#include "array/core/placement.hpp"
#include "base/arithmetic.hpp"
#include "image/image.hpp"
#include "image/linear/lines.cl.hpp"
#include "image/linear/pass.hpp"

namespace pinion {
namespace {

constexpr std::int64_t run = 15;
constexpr std::int64_t tap_step = 8;
constexpr std::int64_t banks = 32;
constexpr std::int64_t most_lanes = 16;

// Lines that lie side by side are read together, and short ones share a group to fill it.
std::int64_t choose_lanes(const Lines& lines, std::int64_t group_size) {
    std::int64_t lanes = 1;
    while (lanes < most_lanes &&
           (lanes < lines.inner || group_size / lanes * run >= 2 * lines.length)) {
        lanes *= 2;
    }
    return lanes;
}

}  // namespace

std::optional<Array> correlate_lines(const Array& image, std::size_t axis, const Taps& taps,
                                     const Pass& pass) {
    if (pass.device == nullptr || pass.device->is_cpu()) {
        return std::nullopt;
    }
    Device& device = *pass.device;
    const std::size_t group_size = 1024 / size_of(pass.real);
    if (device.group_size(group_size) != group_size) {
        return std::nullopt;
    }
    const Lines lines = Lines::along(image.shape(), axis);
    const std::int64_t lanes = choose_lanes(lines, static_cast<std::int64_t>(group_size));
    const std::int64_t slots = static_cast<std::int64_t>(group_size) / lanes;
    // With this remainder, the runs of a warp's items all start in different banks.
    const std::int64_t pitch =
        round_up(slots * (run + tap_step), banks) + run * banks / lanes % banks;
    const std::int64_t bundles = divide_up(lines.outer * lines.inner, lanes);
    const std::int64_t groups = bundles * divide_up(lines.length, slots * run);

    Taps padded = taps;
    padded.resize(round_up(taps.size(), tap_step));
    const Array weights = pass.reals(padded);
    Defines defines = pass.defines(image, border_defines(true));
    defines.add("GROUP", static_cast<long long>(group_size)).add("RUN", run).add("STEP", tap_step);
    const Array samples = dense_on_device(image, device);
    Array result = new_image_like(image, pass.result);
    device.launch(
        device.kernel(lines_cl, "correlate_lines", defines),
        Range::groups(static_cast<std::size_t>(groups), group_size),
        {result.output(device), samples.input(device), weights.input(device),
         static_cast<cl_int>(taps.size()), lines.outer * lines.inner, lines.length, lines.inner,
         static_cast<cl_int>(lanes), static_cast<cl_int>(pitch), static_cast<cl_uint>(bundles),
         pass.boundary.code(), pass.argument(pass.boundary.value), pass.argument(pass.divisor),
         KernelArg::local_memory(static_cast<std::size_t>(lanes * pitch) * size_of(pass.real))});
    return result;
}

}  // namespace pinion
