#include "image/geometry/sampler.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>

#include "array/core/lines.hpp"
#include "array/core/placement.hpp"
#include "array/device/handwritten.hpp"
#include "array/operations/elementwise.hpp"
#include "array/shape/create.hpp"
#include "array/shape/views.hpp"
#include "base/arithmetic.hpp"
#include "base/error.hpp"
#include "image/border.cl.hpp"
#include "image/geometry/sampler.cl.hpp"
#include "image/image.hpp"
#include "image/samples.hpp"

namespace pinion {
namespace {

// A float32 coordinate would be a thousandth of a pixel out in a large image, and float64 is slow
// or absent on most GPUs. So an affine map has 32 bits on each side of the point, unless the
// samples are float64 themselves.
constexpr double fixed_point_one = 0x1p32;

// The image, made ready to be sampled along its last `rank` spatial axes.
struct Source {
    Source(const Array& image, std::size_t sampled_axes, const Interpolation& interpolation)
        : how(interpolation),
          rank(sampled_axes),
          first_axis(spatial_rank(image) - rank),
          channels(channel_count(image)),
          real(how.order == 0 ? DType::float32 : computing_type(image, how.type)),
          coefficients(how.order == 0 ? Coefficients{round_to(image, how.type)}
                                      : spline_coefficients(image, axes(), how)) {}

    Axes axes() const {
        Axes result;
        for (std::size_t axis = 0; axis < rank; ++axis) {
            result.push_back(static_cast<std::int64_t>(first_axis + axis));
        }
        return result;
    }

    const Array& values() const { return coefficients.values; }
    std::int64_t extent(std::size_t axis) const { return values().extent(first_axis + axis); }
    std::int64_t batches() const { return Lines::along(values().shape(), first_axis).outer; }

    // Order 0 only moves samples, and so is exact for every type.
    DType value_type() const { return how.order == 0 ? how.type : real; }
    Scalar fill() const { return how.boundary.sample(value_type()); }

    Interpolation how;
    std::size_t rank;
    std::size_t first_axis;
    std::int64_t channels;
    DType real;
    Coefficients coefficients;
};

// Sets the coordinates of a pixel of the result.
using Locate = std::function<void(std::int64_t pixel, double* position)>;

// Where a pixel's taps lie among the samples of one batch, or `outside`, and their weights.
template <class Real>
struct Footprint {
    void place(const Source& source, const double* position) {
        cells.assign(1, 0);
        weights.assign(1, 1);
        for (std::size_t axis = 0; axis < source.rank; ++axis) {
            const double whole = std::floor(position[axis]);
            extend(source, axis,
                   {source.how.order, static_cast<std::int64_t>(whole) + source.coefficients.margin,
                    static_cast<Real>(position[axis] - whole)});
        }
    }

    // Backwards, so that each cell is read before its place is taken.
    void extend(const Source& source, std::size_t axis, const SplineTaps<Real>& spline) {
        const auto taps = static_cast<std::size_t>(source.how.taps());
        cells.resize(cells.size() * taps);
        weights.resize(cells.size());
        for (std::size_t i = cells.size(); i-- > 0;) {
            const std::int64_t before = cells[i / taps];
            const std::int64_t at =
                inside_position(spline.first + static_cast<std::int64_t>(i % taps),
                                source.extent(axis), source.how.boundary.border);
            cells[i] =
                before == outside || at == outside ? outside : before * source.extent(axis) + at;
            weights[i] = weights[i / taps] * spline.weights[i % taps];
        }
    }

    Real weigh(const Real* plane, std::int64_t channels, Real fill) const {
        Real total = 0;
        for (std::size_t i = 0; i < cells.size(); ++i) {
            if (weights[i] != 0) {
                total += weights[i] * (cells[i] == outside ? fill : plane[cells[i] * channels]);
            }
        }
        return total;
    }

    std::vector<std::int64_t> cells;
    std::vector<Real> weights;
};

template <class Real>
Array sample_on_host(const Source& source, const Shape& shape, const Locate& locate) {
    const Array samples = dense_on_host(cast(source.values(), source.value_type()));
    Array result(samples.type(), shape);
    const Scalar fill = source.fill();
    const auto size = static_cast<std::int64_t>(size_of(fill.type()));
    const std::int64_t batches = source.batches();
    const std::int64_t channels = source.channels;
    const std::int64_t pixels = result.size() / batches / channels;
    const std::byte* const in = samples.host_bytes();
    std::byte* const out = result.writable_host_bytes();
    std::array<double, most_sampled_axes> position{};
    Footprint<Real> footprint;
    for (std::int64_t pixel = 0; pixel < pixels; ++pixel) {
        locate(pixel, position.data());
        const bool is_lost = std::any_of(position.begin(), position.end(), [](double coordinate) {
            return !(std::abs(coordinate) <= most_coordinate);
        });
        if (!is_lost) {
            footprint.place(source, position.data());
        }
        for (std::int64_t plane = 0; plane < batches * channels; ++plane) {
            const std::int64_t batch = plane / channels;
            const std::int64_t channel = plane % channels;
            const std::byte* const from = in + (samples.size() / batches * batch + channel) * size;
            std::byte* const to = out + ((batch * pixels + pixel) * channels + channel) * size;
            if (is_lost || (source.how.order == 0 && footprint.cells[0] == outside)) {
                std::copy_n(fill.data(), size, to);
            } else if (source.how.order == 0) {
                std::copy_n(from + footprint.cells[0] * channels * size, size, to);
            } else {
                *reinterpret_cast<Real*>(to) =
                    footprint.weigh(reinterpret_cast<const Real*>(from), channels, fill.as<Real>());
            }
        }
    }
    return result;
}

Array sample_on_host(const Source& source, const Shape& shape, const Locate& locate) {
    return source.real == DType::float32 ? sample_on_host<float>(source, shape, locate)
                                         : sample_on_host<double>(source, shape, locate);
}

// What differs between the two kernels of sampler.cl.
struct Positions {
    DType coordinate;
    bool is_affine;
    // The result's pixels in each batch, as rows x columns.
    std::int64_t rows;
    std::int64_t columns;
    KernelArg argument;
};

Array sample_on_device(Device& device, const Source& source, const Shape& shape,
                       const Positions& positions) {
    const Array input = dense_on_device(source.values(), device);
    Array result(stored_type(source.how.type, source.value_type()), shape);
    // A tile that is nearly square reads few cache lines, however the map turns it.
    const bool is_one_row = positions.rows == 1;
    const std::int64_t group = tile_group_size(device);
    const std::int64_t group_columns = is_one_row ? group : std::min<std::int64_t>(group, 16);
    const std::int64_t tile_columns = is_one_row ? 1024 : 32;
    const std::int64_t tile_rows = is_one_row ? 1 : 32;
    const std::int64_t across = divide_up(positions.columns, tile_columns);
    const std::int64_t down = divide_up(positions.rows, tile_rows);

    const bool moves_bits = source.how.order == 0;
    Defines defines = sample_defines(
        moves_bits ? integer_type(size_of(input.type()), false) : input.type(), source.real,
        moves_bits ? integer_type(size_of(input.type()), false) : result.type(),
        device.is_cpu() ? 8 : 2);
    defines
        .add("INDEX", std::max(input.size(), result.size()) > 2 * most_coordinate ? "long" : "int")
        .add(border_cl)
        .add("RANK", static_cast<long long>(source.rank))
        .add("TAPS", source.how.taps())
        .add("CHANNELS", source.channels)
        .add("IS_AFFINE", positions.is_affine ? 1 : 0)
        .add("COORDINATE", opencl_name(positions.coordinate))
        .add("IS_FIXED_POINT", is_exact(positions.coordinate) ? 1 : 0)
        .add("MOST_COORDINATE", most_coordinate)
        .add("TILE_COLUMNS", tile_columns)
        .add("TILE_ROWS", tile_rows)
        .add("GROUP_COLUMNS", group_columns)
        .add("GROUP_ROWS", group / group_columns);
    std::array<cl_int, 8> extents{};
    for (std::size_t axis = 0; axis < source.rank; ++axis) {
        extents[axis] = static_cast<cl_int>(source.extent(axis));
    }
    const Scalar fill = source.fill();
    device.launch(
        device.kernel(sampler_cl, "sample_image", defines),
        group_range(source.batches() * down * across, group),
        {result.output(device), input.input(device), positions.argument, KernelArg::record(extents),
         static_cast<cl_int>(source.coefficients.margin), source.how.boundary.code(),
         KernelArg::bytes(fill.data(), size_of(fill.type())), positions.rows, positions.columns,
         static_cast<cl_uint>(down), static_cast<cl_uint>(across)});
    return result;
}

void check_rank(std::size_t rank) {
    if (rank > most_sampled_axes) {
        throw Error({"LIMIT", "RANK"}, "an image is warped along at most {} axes, but this has {}",
                    most_sampled_axes, rank);
    }
}

void check_reach(const AffineMap& map) {
    const std::size_t rank = map.shape.size();
    for (std::size_t row = 0; row < rank; ++row) {
        const double* const entries = &map.rows[row * (rank + 1)];
        double reach = std::abs(entries[rank]);
        for (std::size_t axis = 0; axis < rank; ++axis) {
            reach += std::abs(entries[axis]) * std::max(static_cast<double>(map.shape[axis]), 1.0);
        }
        if (!std::isfinite(reach)) {
            throw Error({"VALUE", "RANGE"}, "an affine map must be finite");
        }
        if (reach > most_coordinate) {
            throw Error({"LIMIT", "SIZE"}, "an affine map that reaches {} is over the limit of {}",
                        reach, most_coordinate);
        }
    }
}

// The map's rows, as sampler.cl has them, and its shape after them.
std::vector<std::int64_t> encode(const AffineMap& map, DType coordinate) {
    std::vector<std::int64_t> words;
    words.reserve(map.rows.size() + map.shape.size());
    for (const double entry : map.rows) {
        words.push_back(is_exact(coordinate) ? std::llrint(entry * fixed_point_one)
                                             : std::bit_cast<std::int64_t>(entry));
    }
    words.insert(words.end(), map.shape.begin(), map.shape.end());
    return words;
}

template <class Coordinate>
Locate affine_locator(const std::vector<std::int64_t>& words, const Shape& shape) {
    return [&](std::int64_t pixel, double* position) {
        const std::size_t rank = shape.size();
        Dims index = shape;
        for (std::size_t axis = rank; axis-- > 0; pixel /= shape[axis]) {
            index[axis] = pixel % shape[axis];
        }
        for (std::size_t row = 0; row < rank; ++row) {
            const std::int64_t* const entries = &words[row * (rank + 1)];
            auto total = std::bit_cast<Coordinate>(entries[rank]);
            for (std::size_t axis = 0; axis < rank; ++axis) {
                total +=
                    std::bit_cast<Coordinate>(entries[axis]) * static_cast<Coordinate>(index[axis]);
            }
            position[row] =
                static_cast<double>(total) / (std::is_integral_v<Coordinate> ? fixed_point_one : 1);
        }
    };
}

Array finished(const Array& values, const Array& image, const Interpolation& how) {
    return round_to(values, how.type).with_channels_of(image);
}

}  // namespace

Array sample_affine(const Array& image, const AffineMap& map, const Interpolation& how) {
    const std::size_t rank = map.shape.size();
    check_rank(rank);
    Shape shape = image.shape();
    std::copy(map.shape.begin(), map.shape.end(), shape.begin() + (spatial_rank(image) - rank));
    check_sampling(image, shape, how);
    check_reach(map);
    if (shape.product() == 0) {
        return finished(full(Scalar(how.type), shape), image, how);
    }
    const Source source(image, rank, how);
    const DType coordinate = source.real == DType::float64 ? DType::float64 : DType::int64;
    const std::vector<std::int64_t> words = encode(map, coordinate);
    if (Device* device =
            choose_device(shape.product(), source.value_type(), {&source.values()}, HostCost{60})) {
        const Positions positions{
            coordinate, true, map.shape.product() / map.shape.back(), map.shape.back(),
            KernelArg::record(words.data(), words.size() * sizeof(std::int64_t))};
        return finished(sample_on_device(*device, source, shape, positions), image, how);
    }
    const Locate locate = is_exact(coordinate) ? affine_locator<std::int64_t>(words, map.shape)
                                               : affine_locator<double>(words, map.shape);
    return finished(sample_on_host(source, shape, locate), image, how);
}

Array sample_at(const Array& image, const Array& coordinates, const Interpolation& how) {
    const std::size_t rank = spatial_rank(image);
    check_rank(rank);
    const Shape pixel_shape = layer(coordinates, 0, 0).shape();
    const Shape shape = with_channel_axis(pixel_shape, image);
    check_sampling(image, shape, how);
    if (shape.product() == 0) {
        return finished(full(Scalar(how.type), shape), image, how);
    }
    const Source source(image, rank, how);
    const Array reals = cast(coordinates, working_type(coordinates.type()));
    const std::int64_t pixels = pixel_shape.product();
    if (Device* device = choose_device(shape.product(), source.value_type(),
                                       {&source.values(), &reals}, HostCost{60})) {
        // Short rows would leave most of a tile idle.
        const std::int64_t columns = pixel_shape.back() < 16 ? pixels : pixel_shape.back();
        const Array dense = dense_on_device(reals, *device);
        const Positions positions{dense.type(), false, pixels / columns, columns,
                                  dense.input(*device)};
        return finished(sample_on_device(*device, source, shape, positions), image, how);
    }
    const Array dense = dense_on_host(cast(reals, DType::float64));
    const auto locate = [&](std::int64_t pixel, double* position) {
        for (std::size_t axis = 0; axis < rank; ++axis, pixel += pixels) {
            position[axis] = dense.host_data<double>()[pixel];
        }
    };
    return finished(sample_on_host(source, shape, locate), image, how);
}

}  // namespace pinion
