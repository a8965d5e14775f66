#include "array/linalg/tiled.hpp"

#include <algorithm>

#include "array/device/handwritten.hpp"
#include "array/linalg/tiled.cl.hpp"
#include "array/reduce/reduce.hpp"
#include "base/arithmetic.hpp"

namespace pinion {
namespace {

constexpr std::int64_t least_steps = std::int64_t{1} << 18;
// Padding to whole tiles may multiply an operand's size by at most this.
constexpr std::int64_t most_padding = 8;

// A slice is long enough to outweigh storing its result, and short enough for a float32 sum.
constexpr std::int64_t least_slice_terms = 128;
constexpr std::int64_t most_slice_terms = std::int64_t{1} << 16;

// What the group schedules need of a device.
constexpr std::size_t largest_group = 256;
constexpr std::size_t staged_bytes = std::size_t{1} << 15;

/// The definitions of tiled.cl.
struct Schedule {
    DType real;
    std::int64_t lanes;
    std::int64_t tile_rows;
    std::int64_t tile_columns;
    std::int64_t depth;
    /// 0 where one item computes a tile.
    std::int64_t group_side = 0;
    bool tensor_cores = false;

    std::size_t items_per_tile() const {
        return static_cast<std::size_t>(std::max<std::int64_t>(group_side * group_side, 1));
    }

    Defines defines() const {
        Defines result;
        result.add("T", opencl_name(real))
            .add("V", fmt::format("{}{}", opencl_name(real), lanes))
            .add("LANES", lanes)
            .add("TILE_ROWS", tile_rows)
            .add("TILE_COLUMNS", tile_columns)
            .add("DEPTH", depth);
        if (group_side > 0) {
            result.add("GROUP_SIDE", group_side);
        }
        return tensor_cores ? result.add("TENSOR_CORES", 1) : result;
    }
};

// Unsigned arithmetic wraps, and gives the bits of the signed result too.
DType real_type(DType type) {
    return is_exact(type) ? DType::uint64 : part_type(type);
}

/// Each of these stages `staged_bytes`. Wide elements gain more from depth than from a large tile.
Schedule group_schedule(const Device& device, DType type) {
    const DType real = real_type(type);
    if (real == DType::float32) {
        return {real, 4, 128, 128, 16, 16};
    }
    if (real == DType::float64 && runs_hopper_ptx(device)) {
        return {real, 2, 128, 128, 8, 16, true};
    }
    return {real, 2, 64, 64, 16, 8};
}

/// The tile fills three quarters of the registers: 32 of them with 64 bytes, otherwise 16.
Schedule item_schedule(const Device& device, DType type) {
    const std::size_t bytes = std::clamp<std::size_t>(device.info().vector_bytes, 16, 64);
    const auto lanes = static_cast<std::int64_t>(bytes / size_of(real_type(type)));
    return {real_type(type), lanes, 6, lanes * (bytes == 64 ? 4 : 2), 8};
}

Schedule preferred_schedule(const Device& device, DType type) {
    const DeviceInfo& info = device.info();
    const bool has_groups =
        info.max_group_size >= largest_group && info.local_memory >= staged_bytes;
    return has_groups && !device.is_cpu() ? group_schedule(device, type)
                                          : item_schedule(device, type);
}

/// The extents of the real product that stands for `a * b`.
struct Extents {
    Extents(const Array& a, const Array& b)
        : parts(is_complex(a.type()) ? 2 : 1),
          rows(a.extent(0)),
          terms(a.extent(1) * parts),
          columns(b.extent(1) * parts) {}

    std::int64_t parts;
    std::int64_t rows;
    std::int64_t terms;
    std::int64_t columns;
};

std::size_t panel_bytes(const Schedule& schedule, std::int64_t lanes, std::int64_t width,
                        std::int64_t terms) {
    return static_cast<std::size_t>(round_up(lanes, width) * round_up(terms, schedule.depth)) *
           size_of(schedule.real);
}

/// `lane_axis` is 0 for the left operand and 1 for the right one.
Block pack(Device& device, const Schedule& schedule, const Extents& extents, const Array& operand,
           std::size_t lane_axis) {
    const bool is_left = lane_axis == 0;
    const std::int64_t lanes = is_left ? extents.rows : extents.columns;
    const std::int64_t width = is_left ? schedule.tile_rows : schedule.tile_columns;
    const std::int64_t padded_lanes = round_up(lanes, width);
    const std::int64_t padded_terms = round_up(extents.terms, schedule.depth);
    const auto pairs = static_cast<cl_uint>(extents.parts - 1);
    const std::size_t bytes = panel_bytes(schedule, lanes, width, extents.terms);

    Block panels = device.allocate(bytes);
    const auto items = static_cast<std::size_t>(padded_lanes * padded_terms / schedule.depth);
    device.launch(device.kernel(tiled_cl, "pack", schedule.defines()),
                  Range::covering(items, device.group_size(128)),
                  {KernelArg(panels.buffer(), bytes), static_cast<cl_uint>(width), padded_lanes,
                   padded_terms, operand.input(device), operand.offset() * extents.parts, lanes,
                   operand.strides()[lane_axis] * extents.parts, is_left ? 0 : pairs, extents.terms,
                   operand.strides()[1 - lane_axis] * extents.parts, pairs});
    return panels;
}

/// With too few tiles to keep every compute unit busy, the sums are cut into slices.
std::int64_t terms_per_slice(const Device& device, std::int64_t tiles, std::int64_t terms) {
    const auto wanted = static_cast<std::int64_t>(2 * device.info().compute_units);
    const std::int64_t slices = std::max<std::int64_t>(wanted / tiles, 1);
    return std::clamp(divide_up(terms, slices), least_slice_terms, most_slice_terms);
}

Array multiply(Device& device, const Schedule& schedule, const Kernel& kernel, const Array& a,
               const Array& b) {
    const Extents extents(a, b);
    const std::int64_t terms = round_up(extents.terms, schedule.depth);
    const std::int64_t tiles = divide_up(extents.rows, schedule.tile_rows) *
                               divide_up(extents.columns, schedule.tile_columns);
    const std::int64_t slice_terms =
        round_up(terms_per_slice(device, tiles, terms), schedule.depth);
    const std::int64_t slices = divide_up(terms, slice_terms);

    const Block left = pack(device, schedule, extents, a, 0);
    const Block right = pack(device, schedule, extents, b, 1);
    const Array sums(a.type(), {slices, a.extent(0), b.extent(1)});
    device.launch(
        kernel, Range::groups(static_cast<std::size_t>(tiles * slices), schedule.items_per_tile()),
        {sums.output(device), KernelArg(left.buffer(), a.bytes()),
         KernelArg(right.buffer(), b.bytes()), extents.rows, extents.columns, terms, slice_terms});
    return slices > 1 ? reduce(Reduction::sum, sums, {0}) : sums;
}

}  // namespace

bool suits_tiles(const Device& device, const Array& a, const Array& b) {
    const Schedule schedule = preferred_schedule(device, a.type());
    const Extents extents(a, b);
    const auto fits = [&](std::int64_t lanes, std::int64_t width) {
        return lanes > 2 && lanes * most_padding >= width &&
               panel_bytes(schedule, lanes, width, extents.terms) <= device.info().max_allocation;
    };
    return fits(extents.rows, schedule.tile_rows) && fits(extents.columns, schedule.tile_columns) &&
           extents.rows * extents.columns >= least_steps / extents.terms;
}

Array tiled_product(Device& device, const Array& a, const Array& b) {
    Schedule schedule = preferred_schedule(device, a.type());
    const Kernel* kernel = &device.built_kernel(tiled_cl, "multiply", schedule.defines());
    // A device may allow smaller groups for a kernel that needs this many registers.
    if (kernel->max_group_size < schedule.items_per_tile()) {
        schedule = item_schedule(device, a.type());
        kernel = &device.built_kernel(tiled_cl, "multiply", schedule.defines());
    }
    return multiply(device, schedule, * kernel, a, b);
}

}  // namespace pinion
