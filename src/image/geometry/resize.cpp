#include "image/geometry/resize.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "array/core/lines.hpp"
#include "array/core/placement.hpp"
#include "array/device/handwritten.hpp"
#include "array/operations/elementwise.hpp"
#include "array/shape/views.hpp"
#include "base/arithmetic.hpp"
#include "base/error.hpp"
#include "image/geometry/enlarge.cl.hpp"
#include "image/geometry/resize.cl.hpp"
#include "image/image.hpp"
#include "image/linear/filters.hpp"
#include "image/samples.hpp"

namespace pinion {
namespace {

constexpr std::int64_t most_table_entries = std::int64_t{1} << 27;

// How one axis changes.
struct Scaling {
    std::size_t axis;
    std::int64_t from;
    std::int64_t to;

    double factor() const { return static_cast<double>(from) / static_cast<double>(to); }
    double source_of(std::int64_t position) const {
        return (static_cast<double>(position) + 0.5) * factor() - 0.5;
    }
    double sigma() const { return std::max((factor() - 1) / 2, 0.0); }
};

// For each tap and each position of the result: where it reads, or `outside`, and its weight. A tap
// whose weight is 0 reads nothing, so that a NaN there stays out.
struct TapTable {
    Array sources;
    Array weights;
};

void check_table_size(const Scaling& scaling, std::int64_t taps) {
    if (taps * scaling.to > most_table_entries) {
        throw Error({"LIMIT", "SIZE"},
                    "resizing {} samples to {} takes over the limit of {} weights", scaling.from,
                    scaling.to, most_table_entries);
    }
}

// The sample at or before a position, and the way from there. A position that misses a sample by a
// rounding error is on it, or the next sample would get a weight.
std::pair<std::int64_t, double> split_position(double position) {
    const double slack = 4 * std::numeric_limits<double>::epsilon() * (std::abs(position) + 1);
    // No position is below -1/2, and truncating is quicker than a call of `floor`.
    const std::int64_t whole = static_cast<std::int64_t>(position + slack + 1) - 1;
    const double fraction = position - static_cast<double>(whole);
    return {whole, fraction <= slack ? 0 : fraction};
}

// With zeros on each side, so that a spline's taps can slide it along.
std::vector<double> padded_bell(double sigma, std::int64_t radius, std::int64_t padding) {
    std::vector<double> bell(static_cast<std::size_t>(2 * (radius + padding) + 1));
    double total = 0;
    for (std::int64_t step = -radius; step <= radius; ++step) {
        const double distance = step == 0 ? 0 : static_cast<double>(step) / sigma;
        const double height = std::exp(-0.5 * distance * distance);
        bell[static_cast<std::size_t>(padding + radius + step)] = height;
        total += height;
    }
    for (double& weight : bell) {
        weight /= total;
    }
    return bell;
}

// Smoothing is folded into the weights, so that it is computed only where the result needs it.
template <class Real>
TapTable tap_table(const Scaling& scaling, const Interpolation& how, double sigma,
                   std::int64_t margin) {
    const std::int64_t radius = std::llround(4 * sigma);
    const std::int64_t taps = how.taps() + 2 * radius;
    check_table_size(scaling, taps);
    const std::vector<double> bell = padded_bell(sigma, radius, how.order);
    const auto weight_of = [&](const SplineTaps<double>& spline, std::size_t tap) {
        if (radius == 0) {
            return spline.weights[tap];
        }
        double weight = 0;
        for (std::size_t k = 0; k < static_cast<std::size_t>(how.taps()); ++k) {
            weight += spline.weights[k] * bell[tap + static_cast<std::size_t>(how.order) - k];
        }
        return weight;
    };
    TapTable table{Array(DType::int32, {taps, scaling.to}),
                   Array(dtype_of<Real>(), {taps, scaling.to})};
    auto* const sources = table.sources.writable_host_data<std::int32_t>();
    Real* const weights = table.weights.writable_host_data<Real>();
    for (std::int64_t position = 0; position < scaling.to; ++position) {
        const auto [whole, fraction] = split_position(scaling.source_of(position));
        const SplineTaps spline(how.order, whole, fraction);
        for (std::int64_t tap = 0; tap < taps; ++tap) {
            const auto weight = static_cast<Real>(weight_of(spline, static_cast<std::size_t>(tap)));
            weights[tap * scaling.to + position] = weight;
            const std::int64_t from =
                inside_position(spline.first - radius + tap + margin, scaling.from + 2 * margin,
                                how.boundary.border);
            sources[tap * scaling.to + position] =
                static_cast<std::int32_t>(weight != 0 ? from : outside);
        }
    }
    return table;
}

template <class Real>
void resample_on_host(const Array& result, const Array& image, Lines lines, const TapTable& table,
                      Real fill) {
    const Array samples = dense_on_host(cast(image, dtype_of<Real>()));
    const auto* const sources = table.sources.host_data<std::int32_t>();
    const Real* const weights = table.weights.host_data<Real>();
    const std::int64_t length = table.sources.extent(1);
    Real* out = result.writable_host_data<Real>();
    std::fill_n(out, result.size(), 0);
    for (std::int64_t outer = 0; outer < lines.outer; ++outer) {
        const Real* const in = samples.host_data<Real>() + outer * lines.length * lines.inner;
        for (std::int64_t position = 0; position < length; ++position, out += lines.inner) {
            for (std::int64_t tap = position; tap < table.sources.size(); tap += length) {
                for (std::int64_t i = 0; weights[tap] != 0 && i < lines.inner; ++i) {
                    const bool is_inside = sources[tap] != outside;
                    out[i] +=
                        weights[tap] * (is_inside ? in[sources[tap] * lines.inner + i] : fill);
                }
            }
        }
    }
}

void resample_on_device(Device& device, const Array& result, const Array& image, Lines lines,
                        const TapTable& table, const Scalar& fill) {
    constexpr std::int64_t least_row = 8;
    const bool has_rows = lines.inner >= least_row;
    const std::int64_t length = table.sources.extent(1);
    const std::int64_t width = device.is_cpu() && has_rows ? 16 : 8;
    const std::int64_t span = device.is_cpu() ? 64 : 1;
    const std::int64_t rows = has_rows ? lines.outer * length : divide_up(lines.outer, width);
    const std::int64_t slots = has_rows ? divide_up(lines.inner, width) : length * lines.inner;
    const std::int64_t items = divide_up(slots, span);

    Defines defines =
        sample_defines(image.type(), fill.type(), result.type(), static_cast<std::size_t>(width));
    defines.add("INNER", has_rows ? 0 : lines.inner)
        .add("ALIGNED", has_rows && !device.is_cpu() && lines.inner % width == 0 ? 1 : 0)
        .add("SPAN", span)
        .add("COUNT", std::max(image.size(), result.size()) > most_coordinate ? "ulong" : "uint");
    const Array input = dense_on_device(image, device);
    device.launch(device.kernel(resize_cl, "resample", defines),
                  Range::covering(static_cast<std::size_t>(rows * items),
                                  device.group_size(device.is_cpu() ? 16 : 256)),
                  {result.output(device), input.input(device), table.sources.buffer(device),
                   table.weights.buffer(device), static_cast<cl_uint>(table.sources.size()),
                   static_cast<cl_uint>(length), lines.outer, lines.length, lines.inner, items,
                   KernelArg::bytes(fill.data(), size_of(fill.type()))});
}

template <class Real>
Array resample(const Coefficients& source, const Scaling& scaling, const Interpolation& how,
               double sigma) {
    constexpr DType real = dtype_of<Real>();
    const Array& image = source.values;
    const TapTable table = tap_table<Real>(scaling, how, sigma, source.margin);
    const Lines lines = Lines::along(image.shape(), scaling.axis);
    const auto fill = static_cast<Real>(how.boundary.value);
    Shape shape = image.shape();
    shape[scaling.axis] = scaling.to;
    Device* const device =
        choose_device(std::max(image.size(), checked_size(shape)), real, {&image});
    const Array result(device != nullptr ? stored_type(how.type, real) : real, shape);
    if (device != nullptr) {
        resample_on_device(*device, result, image, lines, table, Scalar(fill));
    } else {
        resample_on_host(result, image, lines, table, fill);
    }
    return round_to(result, how.type);
}

// The two passes that enlarge the last two spatial axes, as one. Gives nothing unless that is the
// work, and it is for a CPU.
template <class Real>
std::optional<Array> enlarge_planes(const Coefficients& source, std::span<const Scaling> scalings,
                                    const Interpolation& how) {
    constexpr DType real = dtype_of<Real>();
    constexpr std::int64_t strip = 512;
    constexpr std::int64_t band = 128;
    const Array& image = source.values;
    const std::size_t last = spatial_rank(image) - 1;
    if (scalings.size() != 2 || scalings[0].axis != last || scalings[1].axis + 1 != last ||
        scalings[0].factor() > 1) {
        return std::nullopt;
    }
    Shape shape = image.shape();
    shape[last] = scalings[0].to;
    shape[last - 1] = scalings[1].to;
    const std::int64_t channels = channel_count(image);
    const std::int64_t length = shape[last] * channels;
    Device* const device = choose_device(checked_size(shape), real, {&image}, HostCost{0});
    if (device == nullptr || !device->is_cpu() || length < strip / 4 || length > most_coordinate) {
        return std::nullopt;
    }

    const TapTable columns = tap_table<Real>(scalings[0], how, 0, source.margin);
    const TapTable rows = tap_table<Real>(scalings[1], how, 0, source.margin);
    const Array input = dense_on_device(image, *device);
    const Array result(stored_type(how.type, real), shape);
    Defines defines = sample_defines(image.type(), real, result.type(), 8);
    defines.add("IS_FLOAT32", real == DType::float32 ? 1 : 0)
        .add("TAPS", how.taps())
        .add("STRIP", strip)
        .add("BAND", band);
    const std::int64_t tiles = Lines::along(shape, last - 1).outer *
                               divide_up(shape[last - 1], band) * divide_up(length, strip);
    device->launch(device->kernel(enlarge_cl, "enlarge", defines), group_range(tiles, 1),
                   {result.output(*device), input.input(*device), columns.sources.input(*device),
                    columns.weights.input(*device), rows.sources.input(*device),
                    rows.weights.input(*device), static_cast<cl_int>(image.extent(last - 1)),
                    static_cast<cl_int>(image.extent(last) * channels),
                    static_cast<cl_int>(shape[last - 1]), static_cast<cl_int>(length),
                    static_cast<cl_int>(channels), static_cast<Real>(how.boundary.value)});
    return round_to(result, how.type);
}

// Exact for every type, and it fuses with what follows.
Array pick_nearest(const Array& image, const Shape& shape) {
    // A pixel's channels count as part of its row, so that the kernel's rows are long.
    const std::size_t rank = spatial_rank(image);
    const std::int64_t channels = channel_count(image);
    Shape rows = shape;
    if (image.has_channels()) {
        rows.erase(rank);
        rows.back() *= channels;
    }
    Array offsets = 0;
    for (std::size_t axis = 0; axis < rank; ++axis) {
        const Scaling scaling{axis, image.extent(axis), shape[axis]};
        const std::int64_t run = axis + 1 == rank ? channels : 1;
        check_table_size(scaling, run);
        const Array steps(DType::int64, {rows[axis]});
        auto* next = steps.writable_host_data<std::int64_t>();
        for (std::int64_t position = 0; position < scaling.to; ++position) {
            const auto source =
                static_cast<std::int64_t>(std::floor(scaling.source_of(position) + 0.5));
            for (std::int64_t channel = 0; channel < run; ++channel) {
                *next++ = source * image.strides()[axis] + channel * image.strides().back();
            }
        }
        offsets = offsets + along_axis(steps, axis, rows);
    }
    return reshape(gather(image, offsets), shape);
}

// The axes that change. Those that shrink come first, so that less goes between passes; and the
// largest array meets the outermost axis, whose pass moves whole rows.
std::vector<Scaling> passes(const Shape& from, const Shape& to) {
    std::vector<Scaling> result;
    for (std::size_t axis = 0; axis < from.size(); ++axis) {
        if (to[axis] < from[axis]) {
            result.push_back({axis, from[axis], to[axis]});
        }
    }
    for (std::size_t axis = from.size(); axis-- > 0;) {
        if (to[axis] > from[axis]) {
            result.push_back({axis, from[axis], to[axis]});
        }
    }
    return result;
}

Array interpolate(const Array& image, const std::vector<Scaling>& scalings,
                  const Interpolation& how, bool smooths) {
    const DType real = computing_type(image, how.type);
    Axes axes;
    std::vector<double> sigmas(spatial_rank(image));
    for (const Scaling& scaling : scalings) {
        axes.push_back(static_cast<std::int64_t>(scaling.axis));
        sigmas[scaling.axis] = smooths ? scaling.sigma() : 0;
    }
    // A cubic spline goes through the smoothed samples, so it needs them all.
    const bool smooths_first = smooths && how.order == 3;
    Coefficients source = spline_coefficients(
        smooths_first ? gaussian(image, sigmas, how.boundary, real) : image, axes, how);
    if (const auto enlarged = real == DType::float32
                                  ? enlarge_planes<float>(source, scalings, how)
                                  : enlarge_planes<double>(source, scalings, how)) {
        return *enlarged;
    }
    for (const Scaling& scaling : scalings) {
        const Interpolation pass{how.order, how.boundary,
                                 &scaling == &scalings.back() ? how.type : real};
        const double sigma = smooths_first ? 0 : sigmas[scaling.axis];
        source.values = real == DType::float32 ? resample<float>(source, scaling, pass, sigma)
                                               : resample<double>(source, scaling, pass, sigma);
    }
    return source.values;
}

}  // namespace

Array resize(const Array& image, const Dims& shape, const Interpolation& how,
             std::optional<bool> smooth) {
    check_image(image);
    const Shape target = with_channel_axis(per_axis(shape, image, "extent"), image);
    check_sampling(image, target, how);
    if (target.product() == 0) {
        return black_image_like(image, how.type, target);
    }
    const std::vector<Scaling> scalings = passes(image.shape(), target);
    if (scalings.empty()) {
        return round_to(image, how.type);
    }
    const bool holds_names =
        image.type() == DType::boolean || (is_exact(image.type()) && how.order == 0);
    const bool smooths = smooth.value_or(!holds_names) && scalings[0].factor() > 1;
    const Array result = how.order == 0 && !smooths
                             ? round_to(pick_nearest(image, target), how.type)
                             : keeping_gaps_local(image, how, [&](const Interpolation& method) {
                                   return interpolate(image, scalings, method, smooths);
                               });
    return result.with_channels_of(image);
}

}  // namespace pinion
