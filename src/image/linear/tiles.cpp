#include "image/linear/tiles.hpp"

#include <algorithm>
#include <cstdlib>

#include "array/create.hpp"
#include "array/placement.hpp"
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
                                     KernelArg::borrowed(&grid, sizeof grid)};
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

std::optional<Array> on_gpu(const Job& job) {
    // Every device takes 1024 bytes of arguments, and any GPU 64 KiB of constants.
    constexpr std::int64_t most_argument_bytes = 896;
    constexpr std::int64_t most_constant_bytes = 65536;
    const std::int64_t most_taps = 81;
    const std::int64_t group_size = 256;

    Device& device = *job.pass.device;
    const TileFilter& filter = job.filter;
    const bool is_separable = !filter.columns.empty();
    Taps weights = filter.columns;
    weights.insert(weights.end(), filter.window.weights.begin(), filter.window.weights.end());
    const auto count = static_cast<std::int64_t>(weights.size());
    const bool is_unrolled =
        count * job.real_size() <= most_argument_bytes && (is_separable || count <= 125);
    const bool suits_filter =
        is_separable ? is_unrolled && filter.height() <= most_taps && filter.width() <= most_taps
                     : count * job.real_size() <= most_constant_bytes;
    const bool fills_tiles = job.volumes.row_length() >= 32 && job.volumes.height >= 8;
    if (!suits_filter || !fills_tiles || job.halo() > group_size / 2 ||
        static_cast<std::int64_t>(device.info().max_group_size) < group_size) {
        return std::nullopt;
    }

    // One row's worth of local memory is left for the table of rows.
    const std::int64_t most_rows = job.local_reals() / group_size - 1;
    const std::int64_t run = 4;
    std::int64_t rows = 0;
    std::int64_t band = filter.height();
    if (is_separable) {
        rows = std::min(128 / job.real_size(), most_rows);
    } else {
        rows = std::min<std::int64_t>(16, most_rows / 2 / 4 * 4);
        band = divide_up(band, divide_up(band, most_rows - rows + 1));
    }
    if (rows < 4) {
        return std::nullopt;
    }
    // Tiles start on whole sectors of memory.
    const std::int64_t step = 8;
    const std::int64_t length = (group_size - job.halo()) / step * step;
    const bool has_zeros = std::any_of(weights.begin(), weights.end(),
                                       [&](double weight) { return is_zero(weight, job.pass); });

    Defines defines = job.defines();
    defines.add("GROUP", group_size)
        .add("LENGTH", length)
        .add("ROWS", rows)
        .add("CHANNELS", job.volumes.channels)
        .add("TAPS_Z", filter.depth())
        .add("TAPS_Y", filter.height())
        .add("TAPS_X", filter.width())
        .add("IS_SEPARABLE", is_separable ? 1 : 0)
        .add("BAND", band)
        .add("RUN", run)
        .add("WEIGHTS", count)
        .add("IS_UNROLLED", is_unrolled ? 1 : 0)
        .add("HAS_ZEROS", has_zeros ? 1 : 0)
        .add("DIVIDES", job.pass.divisor != 1 ? 1 : 0);
    const Kernel& kernel = device.kernel(
        tiles_gpu_cl, is_separable ? "correlate_separable" : "correlate_window", defines);
    if (static_cast<std::int64_t>(kernel.max_group_size) <
        std::min<std::int64_t>(group_size, 256)) {
        return std::nullopt;
    }
    const Array reals = job.pass.reals(weights);
    return launch(
        job, kernel, rows, length, group_size,
        {is_unrolled ? KernelArg::borrowed(reals.host_bytes(), reals.bytes()) : reals.input(device),
         job.pass.argument(job.pass.boundary.value), job.pass.argument(job.pass.divisor)});
}

constexpr std::int64_t vectors_in_strip = 8;

// The largest block, up to what a core's cache keeps, that leaves enough tiles for every core.
std::optional<CpuBlock> choose_block(const Job& job, std::int64_t lanes) {
    const TileFilter& filter = job.filter;
    const Volumes& volumes = job.volumes;
    const std::int64_t strip = lanes * vectors_in_strip;
    const std::int64_t cached_reals = 256 * 1024 / job.real_size();
    const auto least_tiles = static_cast<std::int64_t>(2 * job.pass.device->info().compute_units);

    std::int64_t rows = std::min(volumes.height, std::max<std::int64_t>(16, 4 * filter.height()));
    std::int64_t strips = std::min(divide_up(volumes.row_length(), strip), cached_reals / strip);
    // The extra vector keeps rows from sharing the cache's sets.
    const auto pitch = [&] { return strips * strip + round_up(job.halo(), strip) + lanes; };
    const auto reals = [&] { return filter.depth() * (rows + filter.height() - 1) * pitch(); };
    const auto tiles = [&] {
        return volumes.planes() * divide_up(volumes.height, rows) *
               divide_up(volumes.row_length(), strips * strip);
    };
    while (strips > 1 && strips * strip > 2 * job.halo() &&
           (reals() > cached_reals || tiles() < least_tiles)) {
        strips = divide_up<std::int64_t>(strips, 2);
    }
    while (reals() > job.local_reals()) {
        if (rows == 1 && strips == 1) {
            return std::nullopt;
        }
        std::int64_t& larger = rows > strips ? rows : strips;
        larger = divide_up<std::int64_t>(larger, 2);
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
    const bool filters_columns = !filter.columns.empty() && filter.columns != Taps{1};
    block->column_terms = filters_columns ? add_terms(filter.columns, filter.height(), 1) : -1;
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
                  {KernelArg::borrowed(&*block, sizeof(CpuBlock)), reals.input(device),
                   places.input(device), job.pass.argument(job.pass.boundary.value),
                   job.pass.argument(job.pass.divisor), KernelArg::local_memory(bytes)});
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
