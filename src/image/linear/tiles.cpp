#include "image/linear/tiles.hpp"

#include <algorithm>
#include <cstdlib>

#include "array/core/placement.hpp"
#include "array/shape/create.hpp"
#include "base/arithmetic.hpp"
#include "image/image.hpp"
#include "image/linear/tiles.cl.hpp"
#include "image/linear/tiles_cpu.cl.hpp"
#include "image/linear/tiles_gpu.cl.hpp"

namespace pinion {
namespace {

// Positions within a plane are of type `int`, with room for a halo and a border's period.
constexpr std::int64_t most_extent = std::int64_t{1} << 29;

// As tiles.cl declares it.
struct Grid {
    cl_long offset;
    cl_long plane_pitch;
    cl_int row_pitch, depth, height, width, row_length, border;
    cl_uint tiles_across, tiles_down;
};

// As tiles_cpu.cl declares it.
struct CpuBlock {
    cl_int rows, length, pitch, channels, taps_z, taps_y, taps_x, column_terms, window_terms;
};

struct Job {
    const Array& image;
    const Volumes& volumes;
    const TileFilter& filter;
    const Pass& pass;

    bool filters_columns() const { return filter.is_separable() && filter.columns != Taps{1}; }
    std::int64_t halo() const { return (filter.width() - 1) * volumes.channels; }
    std::int64_t real_size() const { return static_cast<std::int64_t>(size_of(pass.real)); }
    std::int64_t local_reals() const {
        return static_cast<std::int64_t>(pass.device->info().local_memory) / real_size();
    }
    Defines defines() const {
        Defines defines = pass.defines(image, border_defines(false));
        defines.add(tiles_cl);
        return defines;
    }
};

cl_int as_int(std::int64_t number) {
    return static_cast<cl_int>(number);
}

// The samples on the device, as planes of dense rows. A crop needs no copy for that.
Array planes_of(const Job& job) {
    const Shape shape{job.volumes.planes(), job.volumes.height, job.volumes.row_length()};
    const std::optional<Layout> layout = job.image.layout().reshaped(shape);
    const bool is_there = job.image.storage().device() == job.pass.device;
    if (is_there && layout && layout->strides[2] == 1 &&
        std::abs(layout->strides[1]) <= most_extent) {
        return job.image.view(*layout);
    }
    return dense_on_device(job.image, *job.pass.device).view(Layout::row_major(shape));
}

// Runs a kernel whose parameters start with `out, in, grid`, over tiles of `rows` by `length`.
Array launch(const Job& job, const Kernel& kernel, std::int64_t rows, std::int64_t length,
             std::int64_t group_size, std::initializer_list<KernelArg> rest) {
    Device& device = *job.pass.device;
    const Volumes& volumes = job.volumes;
    const Array planes = planes_of(job);
    const Grid grid{planes.offset(),
                    planes.strides()[0],
                    as_int(planes.strides()[1]),
                    as_int(volumes.depth),
                    as_int(volumes.height),
                    as_int(volumes.width),
                    as_int(volumes.row_length()),
                    job.pass.boundary.code(),
                    static_cast<cl_uint>(divide_up(volumes.row_length(), length)),
                    static_cast<cl_uint>(divide_up(volumes.height, rows))};
    Array result = new_image_like(job.image, job.pass.result);
    std::vector<KernelArg> arguments{result.output(device), planes.input(device),
                                     KernelArg::record(grid)};
    arguments.insert(arguments.end(), rest);
    const std::int64_t tiles = volumes.planes() * grid.tiles_across * grid.tiles_down;
    device.launch(
        kernel,
        Range::groups(static_cast<std::size_t>(tiles), static_cast<std::size_t>(group_size)),
        arguments);
    return result;
}

bool is_zero(double weight, const Pass& pass) {
    return pass.real == DType::float32 ? static_cast<float>(weight) == 0 : weight == 0;
}

// The weights of a GPU's kernel, and how it goes through the image.
struct GpuPlan {
    Taps weights;
    bool is_unrolled;
    std::int64_t group_size;
    std::int64_t rows;
    std::int64_t length;
    std::int64_t band;
};

constexpr std::int64_t gpu_group_size = 256;

std::optional<GpuPlan> plan_for_gpu(const Job& job) {
    // Every device takes 1024 bytes of arguments, and 64 KiB of constants.
    constexpr std::int64_t most_argument_bytes = 896;
    constexpr std::int64_t most_constant_bytes = 65536;
    // Past these, a column outgrows the registers, or unrolled code the instruction cache.
    constexpr std::int64_t most_separable_taps = 81;
    constexpr std::int64_t most_unrolled_cells = 125;
    // Tiles start on whole sectors of memory.
    constexpr std::int64_t sector = 8;

    const bool fills_tiles = job.volumes.row_length() >= 32 && job.volumes.height >= 8;
    const bool holds_tiles = job.pass.device->group_size(gpu_group_size) == gpu_group_size &&
                             job.pass.device->info().local_memory >= 32768;
    if (!fills_tiles || !holds_tiles || job.halo() > gpu_group_size / 2) {
        return std::nullopt;
    }

    const TileFilter& filter = job.filter;
    const bool is_narrow =
        round_up(job.volumes.row_length(), sector) + job.halo() <= gpu_group_size / 2;
    const std::int64_t group_size = is_narrow ? gpu_group_size / 2 : gpu_group_size;
    GpuPlan plan{.weights = filter.columns,
                 .group_size = group_size,
                 .length = (group_size - job.halo()) / sector * sector,
                 .band = filter.height()};
    plan.weights.insert(plan.weights.end(), filter.window.weights.begin(),
                        filter.window.weights.end());
    const auto count = static_cast<std::int64_t>(plan.weights.size());
    plan.is_unrolled = count * job.real_size() <= most_argument_bytes;
    // One row's worth of local memory is left for the table of rows.
    const std::int64_t most_rows = job.local_reals() / gpu_group_size - 1;

    if (filter.is_separable()) {
        // A taller tile reads less of its halo again, but takes longer to build.
        const bool is_tall = filter.height() > 9 && job.pass.real == DType::float32;
        plan.rows = std::min<std::int64_t>(is_tall ? 32 : 16, most_rows);
        const bool fits = std::max(filter.height(), filter.width()) <= most_separable_taps;
        return fits && plan.is_unrolled ? std::optional(plan) : std::nullopt;
    }
    plan.is_unrolled = plan.is_unrolled && count <= most_unrolled_cells;
    plan.rows = most_rows >= 20 ? 16 : 8;
    const std::int64_t most_band = std::min<std::int64_t>(most_rows - plan.rows + 1, 32);
    plan.band = divide_up(plan.band, divide_up(plan.band, most_band));
    return count * job.real_size() <= most_constant_bytes ? std::optional(plan) : std::nullopt;
}

std::optional<Array> on_gpu(const Job& job) {
    const std::optional<GpuPlan> plan = plan_for_gpu(job);
    if (!plan) {
        return std::nullopt;
    }
    Device& device = *job.pass.device;
    const TileFilter& filter = job.filter;
    const Taps& weights = plan->weights;
    const bool has_zeros = std::any_of(weights.begin(), weights.end(),
                                       [&](double weight) { return is_zero(weight, job.pass); });

    Defines defines = job.defines();
    defines.add("GROUP", plan->group_size)
        .add("LENGTH", plan->length)
        .add("ROWS", plan->rows)
        .add("CHANNELS", job.volumes.channels)
        .add("TAPS_Z", filter.depth())
        .add("TAPS_Y", filter.height())
        .add("TAPS_X", filter.width())
        .add("IS_SEPARABLE", filter.is_separable() ? 1 : 0)
        .add("BAND", plan->band)
        .add("WEIGHTS", static_cast<long long>(weights.size()))
        .add("IS_UNROLLED", plan->is_unrolled ? 1 : 0)
        .add("HAS_ZEROS", has_zeros ? 1 : 0)
        .add("DIVIDES", job.pass.divisor != 1 ? 1 : 0);
    const Kernel& kernel = device.kernel(
        tiles_gpu_cl, filter.is_separable() ? "correlate_separable" : "correlate_window", defines);
    const Array reals = job.pass.reals(weights);
    return launch(
        job, kernel, plan->rows, plan->length, plan->group_size,
        {plan->is_unrolled ? KernelArg::record(reals.host_bytes(), reals.bytes())
                           : reals.input(device),
         job.pass.argument(job.pass.boundary.value), job.pass.argument(job.pass.divisor)});
}

constexpr std::int64_t vectors_in_strip = 8;

// The largest block, up to what a core's cache keeps, that leaves enough tiles for every core.
std::optional<CpuBlock> choose_block(const Job& job, std::int64_t lanes) {
    const TileFilter& filter = job.filter;
    const Volumes& volumes = job.volumes;
    const std::int64_t strip = lanes * vectors_in_strip;
    const std::int64_t cached_reals = 512 * 1024 / job.real_size();
    const auto least_tiles = static_cast<std::int64_t>(2 * job.pass.device->info().compute_units);

    // Rows of four times the window's height make its halo a small part of the copying.
    const std::int64_t least_rows = job.filters_columns() ? vectors_in_strip : 1;
    std::int64_t rows = round_up(
        std::min(volumes.height, std::max<std::int64_t>(4 * filter.height(), 16)), least_rows);
    std::int64_t strips = std::min(divide_up(volumes.row_length(), strip), cached_reals / strip);
    // An odd number of vectors keeps rows from sharing the cache's sets.
    const auto pitch = [&] { return (divide_up(strips * strip + job.halo(), lanes) | 1) * lanes; };
    const auto reals = [&] { return filter.depth() * (rows + filter.height() - 1) * pitch(); };
    const auto tiles = [&] {
        return volumes.planes() * divide_up(volumes.height, rows) *
               divide_up(volumes.row_length(), strips * strip);
    };
    while (strips > 1 && strips * strip > 2 * job.halo() &&
           (reals() > cached_reals || tiles() < least_tiles)) {
        strips = divide_up(strips, 2);
    }
    while (reals() > job.local_reals()) {
        if (strips > 1) {
            strips /= 2;
        } else if (rows > least_rows) {
            rows = round_up(rows / 2, least_rows);
        } else {
            return std::nullopt;
        }
    }
    return CpuBlock{as_int(rows),           as_int(strips * strip),
                    as_int(pitch()),        as_int(volumes.channels),
                    as_int(filter.depth()), as_int(filter.height()),
                    as_int(filter.width())};
}

std::optional<Array> on_cpu(const Job& job) {
    Device& device = *job.pass.device;
    const auto vector_bytes = static_cast<std::int64_t>(device.info().vector_bytes);
    const std::int64_t lanes = std::clamp<std::int64_t>(vector_bytes / job.real_size(), 2, 16);
    std::optional<CpuBlock> block = choose_block(job, lanes);
    if (!block) {
        return std::nullopt;
    }

    const TileFilter& filter = job.filter;
    const std::int64_t plane_pitch = (block->rows + filter.height() - 1) * block->pitch;
    Taps weights;
    std::vector<cl_int> offsets;
    const auto add_terms = [&](const Taps& taps, std::int64_t height, std::int64_t width) {
        const std::size_t before = weights.size();
        for (std::int64_t cell = 0; cell < static_cast<std::int64_t>(taps.size()); ++cell) {
            const double weight = taps[static_cast<std::size_t>(cell)];
            if (!is_zero(weight, job.pass)) {
                weights.push_back(weight);
                offsets.push_back(as_int(cell / (height * width) * plane_pitch +
                                         cell / width % height * block->pitch +
                                         cell % width * block->channels));
            }
        }
        return static_cast<cl_int>(weights.size() - before);
    };
    block->column_terms =
        job.filters_columns() ? add_terms(filter.columns, filter.height(), 1) : -1;
    block->window_terms = add_terms(filter.window.weights, filter.window.shape[1], filter.width());
    if (weights.empty()) {
        return std::nullopt;
    }

    Defines defines = job.defines();
    defines.add("LANES", lanes).add("VECTORS", vectors_in_strip);
    if (job.pass.result != job.pass.real) {
        const auto greatest = full_scale(job.pass.result).as<std::int64_t>();
        defines.add("LEAST", is_signed(job.pass.result) ? -greatest - 1 : 0)
            .add("GREATEST", greatest);
    }
    const Array reals = job.pass.reals(weights);
    const Array places = from_memory(offsets.data(), DType::int32, reals.shape());
    const auto bytes = static_cast<std::size_t>(filter.depth() * plane_pitch * job.real_size());
    return launch(job, device.kernel(tiles_cpu_cl, "correlate_block", defines), block->rows,
                  block->length, 1,
                  {KernelArg::record(*block), reals.input(device), places.input(device),
                   job.pass.argument(job.pass.boundary.value), job.pass.argument(job.pass.divisor),
                   KernelArg::local_memory(bytes)});
}

}  // namespace

Volumes Volumes::of(const Array& image) {
    Volumes volumes{.channels = channel_count(image)};
    for (const std::int64_t extent : spatial_shape(image)) {
        volumes = {volumes.planes(), volumes.height, volumes.width, extent, volumes.channels};
    }
    return volumes;
}

std::optional<Array> correlate_tiles(const Array& image, const Volumes& volumes,
                                     const TileFilter& filter, const Pass& pass) {
    const Job job{image, volumes, filter, pass};
    if (pass.device == nullptr || std::max({volumes.planes(), volumes.height, volumes.row_length(),
                                            job.halo()}) > most_extent) {
        return std::nullopt;
    }
    return pass.device->is_cpu() ? on_cpu(job) : on_gpu(job);
}

}  // namespace pinion
