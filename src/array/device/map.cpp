#include "array/device/map.hpp"

#include <cstdlib>

#include "array/device/map.cl.hpp"
#include "base/arithmetic.hpp"

namespace pinion {
namespace {

constexpr std::int64_t least_tiled_extent = 32;

struct Tiling {
    std::int64_t group_size;
    std::int64_t span;
    std::int64_t tile_rows = 1;
    std::int64_t tile_items = 1;
};

Tiling choose_tiling(const Device& device, const Traversal& traversal) {
    const bool is_tiled = traversal.middle.size() > 0;
    if (device.is_cpu()) {
        return is_tiled ? Tiling{16, 1, 64, 1} : Tiling{16, 64};
    }
    if (is_tiled && traversal.middle.extents[0] < least_tiled_extent) {
        return {256, 1, 4, 64};
    }
    return is_tiled ? Tiling{256, 1, 32, 8} : Tiling{256, 1};
}

// Makes an outer loop the middle one if some stream is dense along it and not along the row.
// A GPU also gains from a short one, such as the channels of an image that is split into planes.
void choose_tile_loop(Traversal& traversal, const Program& program, const Device& device) {
    const std::int64_t least_extent = device.is_cpu() ? least_tiled_extent : 2;
    for (const Stream& stream : program.streams) {
        if (!stream.is_memory() || std::abs(traversal.stride(stream)) < least_extent ||
            traversal.length() < least_tiled_extent) {
            continue;
        }
        for (std::size_t loop = 0; loop < traversal.outer.size(); ++loop) {
            if (std::abs(traversal.outer.stride(stream.layout, loop)) == 1 &&
                traversal.outer.extents[loop] >= least_extent) {
                traversal.middle = {{traversal.outer.extents[loop]}, {traversal.outer.axes[loop]}};
                traversal.outer.erase(loop);
                return;
            }
        }
    }
}

}  // namespace

Launch launch_map(Device& device, Program program) {
    Traversal traversal;
    traversal.outer = loops_over(program, all_axes(program.shape.size()));
    traversal.inner = take_inner(traversal.outer);
    choose_tile_loop(traversal, program, device);
    const Tiling tiling = choose_tiling(device, traversal);
    choose_lanes(traversal, program, device,
                 tiling.tile_rows > 1 ? tiling.tile_items : tiling.group_size);

    const std::int64_t outers = traversal.outer.extents.product();
    const std::int64_t middles = traversal.middle.extents.product();
    const std::int64_t items = divide_up(traversal.slots(), tiling.span);
    const std::int64_t tiles =
        outers * divide_up(middles, tiling.tile_rows) * divide_up(items, tiling.tile_items);
    const Demands demands{static_cast<std::size_t>(tiles * tiling.tile_rows * tiling.tile_items)};
    const Range range = Range::covering(
        demands.items, device.group_size(static_cast<std::size_t>(tiling.group_size)));
    std::vector<Macro> macros{
        {"SPAN", tiling.span},
        {"ONE_ROW", traversal.outer.size() + traversal.middle.size() == 0},
        {"TILE_ROWS", tiling.tile_rows},
        {"TILE_ITEMS", tiling.tile_items},
    };
    const Dims counts{outers, middles, items, traversal.length()};
    return {device,
            std::move(program),
            traversal,
            {&map_cl, "map", std::move(macros), counts, demands},
            range};
}

}  // namespace pinion
