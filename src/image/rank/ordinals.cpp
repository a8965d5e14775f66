#include <algorithm>
#include <limits>

#include "array/core/placement.hpp"
#include "array/shape/create.hpp"
#include "array/sort/device_sort.hpp"
#include "base/arithmetic.hpp"
#include "image/image.hpp"
#include "image/rank/large_windows.hpp"
#include "image/rank/ordinals.cl.hpp"

namespace pinion {
namespace {

// As ordinals.cl declares it.
struct SlidingJob {
    cl_long first_tile;
    cl_long batch_stride;
    std::array<cl_long, 3> stride;
    cl_ulong flip;
    cl_ulong beyond;
    std::array<cl_int, 3> extent, reach;
    std::array<cl_uint, 3> side, results, tiles;
    cl_int channels, border;
    cl_uint area;

    KernelArg argument() const { return KernelArg::record(*this); }
};

using Triple = std::array<std::int64_t, 3>;

constexpr std::int64_t most_tile_keys = std::numeric_limits<cl_ushort>::max();
// The tiles that are sorted at once take about 30 bytes for each key.
constexpr std::int64_t most_keys_at_once = std::int64_t{1} << 25;

/// The cells that have no other `step` from them along axis 1.
std::vector<Triple> edge_cells(const std::vector<Triple>& cells, std::int64_t step) {
    std::vector<Triple> result = cells;
    std::erase_if(result, [&](Triple cell) {
        cell[1] += step;
        return std::ranges::binary_search(cells, cell);
    });
    return result;
}

/// The window and the image, with the axis along which it slides as axis 1.
struct Slide {
    explicit Slide(const RankJob& job);

    Triple extents;
    Triple strides;
    Triple least;
    Triple sizes;
    /// From the corner `least`, in rising order.
    std::vector<Triple> cells;
};

Slide::Slide(const RankJob& job) {
    const Stack stack = Stack::of(job.image);
    const Bounds bounds = Bounds::of(job.cells);
    const auto triple = [](const Cell& cell) { return Triple{cell.plane, cell.row, cell.pixel}; };
    for (std::size_t axis = 0; axis < 3; ++axis) {
        sizes[axis] = triple(bounds.most)[axis] - triple(bounds.least)[axis] + 1;
    }
    // Along its longest axis a window changes least, but down the columns items read side by side.
    const auto longest = static_cast<std::size_t>(std::ranges::max_element(sizes) - sizes.begin());
    const std::size_t along = sizes[longest] > 2 * sizes[1] ? longest : 1;
    const auto turned = [&](Triple values) {
        std::swap(values[1], values[along]);
        return values;
    };
    extents = turned({stack.depth, stack.height, stack.width});
    strides = turned({stack.height * stack.length(), stack.length(), stack.channels});
    least = turned(triple(bounds.least));
    sizes = turned(sizes);
    for (const Cell& cell : job.cells) {
        const Triple step = turned(triple(cell));
        cells.push_back({step[0] - least[0], step[1] - least[1], step[2] - least[2]});
    }
    std::ranges::sort(cells);
}

/// A larger tile sorts less of its margin again, but its windows have further to go in its order.
std::optional<SlidingJob> plan_tiles(const RankJob& job, const Slide& slide) {
    for (std::int64_t halves = 2; halves > 0; --halves) {
        SlidingJob plan{};
        std::int64_t area = 1;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const std::int64_t margin = slide.sizes[axis] - 1;
            const std::int64_t tiles =
                divide_up(slide.extents[axis], std::max<std::int64_t>(margin * halves / 2, 1));
            const std::int64_t results = divide_up(slide.extents[axis], tiles);
            plan.stride[axis] = slide.strides[axis];
            plan.extent[axis] = static_cast<cl_int>(slide.extents[axis]);
            plan.reach[axis] = static_cast<cl_int>(slide.least[axis]);
            plan.side[axis] = static_cast<cl_uint>(results + margin);
            plan.results[axis] = static_cast<cl_uint>(results);
            plan.tiles[axis] = static_cast<cl_uint>(tiles);
            area *= results + margin;
        }
        if (area <= most_tile_keys) {
            const Keys keys(job.image.type(), Order::rising);
            plan.flip = keys.flip();
            plan.beyond = keys.beyond(job.boundary);
            plan.channels = static_cast<cl_int>(channel_count(job.image));
            plan.batch_stride = job.image.size() / Stack::of(job.image).batches;
            plan.border = job.boundary.code();
            plan.area = static_cast<cl_uint>(area);
            return plan;
        }
    }
    return std::nullopt;
}

/// What `slide_window` knows of the window.
struct WindowTables {
    WindowTables(const Slide& slide, const SlidingJob& plan);

    Array cells = 0;
    Array members = 0;
    cl_int changes;
};

WindowTables::WindowTables(const Slide& slide, const SlidingJob& plan) {
    std::vector<cl_int> positions;
    for (const auto& some :
         {slide.cells, edge_cells(slide.cells, -1), edge_cells(slide.cells, 1)}) {
        for (const auto& [plane, row, column] : some) {
            positions.push_back(
                static_cast<cl_int>((plane * plan.side[1] + row) * plan.side[2] + column));
        }
    }
    std::vector<cl_uint> bits(most_tile_keys / 32 + 1);
    for (const cl_int position : positions) {
        bits[static_cast<std::size_t>(position / 32)] |= 1U << position % 32;
    }
    cells = vector_of(positions);
    members = vector_of(bits);
    changes = static_cast<cl_int>((positions.size() - slide.cells.size()) / 2);
}

}  // namespace

std::optional<Array> select_by_ordinals(const RankJob& job) {
    // Searching a small window is quicker than sorting its tile.
    const std::int64_t least_cells = job.device->is_cpu() ? 200 : 100;
    if (std::ssize(job.cells) < least_cells || std::ssize(job.cells) > most_tile_keys) {
        return std::nullopt;
    }
    const Slide slide(job);
    std::optional<SlidingJob> plan = plan_tiles(job, slide);
    if (!plan) {
        return std::nullopt;
    }
    const std::int64_t all_tiles = Stack::of(job.image).batches * plan->channels * plan->tiles[0] *
                                   plan->tiles[1] * plan->tiles[2];
    if (all_tiles > std::numeric_limits<cl_uint>::max()) {
        return std::nullopt;
    }

    Device& device = *job.device;
    Defines defines = border_defines(false);
    Keys(job.image.type(), Order::rising).add_to(defines);
    const auto launch = [&](std::string_view name, std::int64_t items,
                            std::vector<KernelArg> arguments) {
        arguments.emplace_back(static_cast<cl_uint>(items));
        device.launch(device.kernel(ordinals_cl, name, defines),
                      Range::covering(static_cast<std::size_t>(items), device.group_size(128)),
                      arguments);
    };
    const WindowTables window(slide, *plan);
    const Array samples = dense_on_device(job.image, device);
    Array result = new_image_like(job.image, job.image.type());
    const std::int64_t step = most_keys_at_once / plan->area;
    for (plan->first_tile = 0; plan->first_tile < all_tiles; plan->first_tile += step) {
        const std::int64_t tiles = std::min(step, all_tiles - plan->first_tile);
        const Array keys(integer_type(size_of(samples.type()), false), {tiles, plan->area});
        launch("gather_keys", keys.size() / plan->side[1],
               {keys.output(device), samples.input(device), plan->argument()});
        const Array order = sort_on_device(device, keys, SortResult::positions);
        const Array ordinals(DType::uint16, keys.shape());
        const Array positions(DType::uint16, keys.shape());
        launch("number_keys", keys.size(),
               {ordinals.output(device), positions.output(device), order.input(device),
                keys.input(device), plan->area});
        launch("slide_window", tiles * plan->results[0] * plan->results[2],
               {result.output(device), keys.input(device), ordinals.input(device),
                positions.input(device), window.cells.input(device), window.members.input(device),
                plan->argument(), static_cast<cl_int>(slide.cells.size()), window.changes,
                static_cast<cl_uint>(job.place)});
    }
    return result;
}

}  // namespace pinion
