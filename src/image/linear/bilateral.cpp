#include "image/linear/bilateral.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/shape/create.hpp"
#include "array/shape/views.hpp"
#include "base/arithmetic.hpp"
#include "base/error.hpp"
#include "image/channels.hpp"
#include "image/image.hpp"
#include "image/linear/bilateral.cl.hpp"
#include "image/linear/pass.hpp"
#include "image/samples.hpp"
#include "image/window.hpp"

namespace pinion {
namespace {

constexpr std::int64_t most_bilateral_channels = 64;

// A Gaussian of x is exp2(falloff(sigma) * x * x).
double falloff(double sigma, std::string_view name) {
    if (!(sigma >= 1e-18)) {
        throw Error({"VALUE", "RANGE"}, "bad {} \"{}\": must be 1e-18 or more", name, sigma);
    }
    return -0.5 * std::numbers::log2e / (sigma * sigma);
}

// The bilateral filter's work on a padded image, with the channels as its first axis. Each of the
// first `count` positions in a channel is taken for a window's first cell, even where the window
// would run over the end of a row: those results are cut away afterwards.
struct Neighbourhoods {
    Array samples;
    std::int64_t count = 0;
    std::int64_t centre = 0;
    std::vector<std::int64_t> offsets;
    // The logarithm, to base 2, of each cell's weight by distance.
    std::vector<double> closeness;
    double value_falloff = 0;

    std::int64_t channels() const { return samples.extent(0); }
    std::int64_t channel_pitch() const { return samples.size() / channels(); }
};

template <class Real>
void bilateral_on_host(const Array& result, const Neighbourhoods& work) {
    const Array samples = dense_on_host(work.samples);
    const Real* const in = samples.host_data<Real>();
    Real* const out = result.writable_host_data<Real>();
    std::fill_n(out, result.size(), 0);
    const std::int64_t pitch = work.channel_pitch();
    const std::int64_t end = samples.size();
    for (std::int64_t first = 0; first < work.count; ++first) {
        Real total = 0;
        for (std::size_t cell = 0; cell < work.offsets.size(); ++cell) {
            const auto difference = [&](std::int64_t at) {
                return in[at + work.offsets[cell]] - in[at + work.centre];
            };
            Real distance = 0;
            for (std::int64_t at = first; at < end; at += pitch) {
                distance += difference(at) * difference(at);
            }
            const Real weight = std::exp2(distance * static_cast<Real>(work.value_falloff) +
                                          static_cast<Real>(work.closeness[cell]));
            total += weight;
            for (std::int64_t at = first; at < end; at += pitch) {
                out[at] += weight * difference(at);
            }
        }
        for (std::int64_t at = first; at < end; at += pitch) {
            out[at] = in[at + work.centre] + out[at] / total;
        }
    }
}

// On any device, work-items take their results in blocks whose size divides this one.
constexpr std::int64_t block_size = 128;

void bilateral_on_device(const Array& result, const Neighbourhoods& work, const Pass& pass) {
    Device& device = *pass.device;
    const auto lanes = static_cast<std::int64_t>(device.is_cpu() ? 64 / size_of(pass.real) : 4);
    Defines defines = pass.defines(work.samples, {});
    defines.add("CHANNELS", work.channels())
        .add("LANES", lanes)
        .add("SPREAD", device.is_cpu() ? 1 : block_size / lanes);
    const Array samples = dense_on_device(work.samples, device);
    const Array closeness = pass.reals(work.closeness);
    const Array offsets = from_memory(work.offsets.data(), DType::int64, closeness.shape());
    device.launch(
        device.kernel(bilateral_cl, "bilateral", defines),
        Range::covering(static_cast<std::size_t>(round_up(work.count, block_size) / lanes),
                        device.group_size(device.is_cpu() ? 16 : 256)),
        {result.output(device), samples.input(device), offsets.input(device),
         closeness.input(device), static_cast<cl_int>(closeness.size()), work.centre,
         work.channel_pitch(), work.count, pass.argument(work.value_falloff)});
}

Neighbourhoods neighbourhoods(const Array& planes, const Dims& size,
                              const std::vector<double>& falloffs, Boundary boundary) {
    const Window window = Window::box(size);
    Dims before{0};
    Dims after{0};
    std::int64_t slice = 1;
    for (std::size_t axis = 0; axis < size.size(); ++axis) {
        before.push_back(size[axis] / 2);
        after.push_back((size[axis] - 1) / 2);
        slice *= axis > 0 ? planes.extent(axis + 1) + size[axis] - 1 : 1;
    }
    // Room for a whole last block.
    after[1] += divide_up(block_size - 1, slice);

    Neighbourhoods work{.samples = pad(planes, before, after, boundary.border, boundary.value),
                        .count = 1};
    const Strides strides = Layout::row_major(work.samples.shape()).strides;
    for (std::size_t axis = 1; axis < planes.rank(); ++axis) {
        work.count += (planes.extent(axis) - 1) * strides[axis];
        work.centre += before[axis] * strides[axis];
    }
    for (std::size_t cell = 0; cell < window.size(); ++cell) {
        std::int64_t offset = work.centre;
        double closeness = 0;
        for (std::size_t axis = 0; axis < size.size(); ++axis) {
            const std::int64_t step = window.step(cell, axis);
            offset += step * strides[axis + 1];
            closeness += falloffs[axis] * static_cast<double>(step * step);
        }
        work.offsets.push_back(offset);
        work.closeness.push_back(closeness);
    }
    return work;
}

}  // namespace

Array bilateral(const Array& image, const std::vector<double>& sigma, double sigma_value,
                const std::optional<Dims>& size, Boundary boundary, DType type) {
    check_image(image);
    if (channel_count(image) > most_bilateral_channels) {
        throw Error({"LIMIT", "SIZE"}, "{} channels are over the bilateral filter's limit of {}",
                    channel_count(image), most_bilateral_channels);
    }
    if (!(sigma_value > 0)) {
        throw Error({"VALUE", "RANGE"}, "bad sigma_value \"{}\": must be above 0", sigma_value);
    }
    const double factor = factor_for_squares(sigma_value, computing_type(image, type));
    const double value_falloff = falloff(sigma_value * factor, "sigma_value");
    const std::vector<double> sigmas = per_axis(sigma, image, "sigma");
    std::vector<double> falloffs;
    Dims usual_size;
    for (const double spread : sigmas) {
        falloffs.push_back(spread == 0 ? 0 : falloff(spread, "sigma"));
        const double reach = std::clamp<double>(std::ceil(3 * spread), 2, most_window_extent);
        usual_size.push_back(2 * static_cast<std::int64_t>(reach) + 1);
    }
    Dims extents = window_size(size.value_or(usual_size), image);
    for (std::size_t axis = 0; axis < extents.size(); ++axis) {
        if (sigmas[axis] == 0) {
            extents[axis] = 1;
        }
    }
    if (image.size() == 0) {
        return round_to(image, type);
    }

    const Pass pass = Pass::of(image, boundary, type, 4 * extents.back() * extents[0]).earlier();
    const Array planes = channels_first(cast(image, pass.real));
    Neighbourhoods work = neighbourhoods(factor == 1 ? planes : planes * factor, extents, falloffs,
                                         {boundary.border, boundary.value * factor});
    work.value_falloff = value_falloff;

    Array means(pass.real, work.samples.shape());
    if (pass.device != nullptr) {
        bilateral_on_device(means, work, pass);
    } else if (pass.real == DType::float32) {
        bilateral_on_host<float>(means, work);
    } else {
        bilateral_on_host<double>(means, work);
    }
    for (std::size_t axis = 1; axis < planes.rank(); ++axis) {
        means = narrow(means, axis, 0, planes.extent(axis));
    }
    if (factor != 1) {
        means = means / factor;
    }
    return round_to(image.has_channels() ? channels_last(means) : layer(means, 0, 0), type)
        .with_channels_of(image);
}

}  // namespace pinion
