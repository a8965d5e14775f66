// Elementwise kernels: computing deferred arrays, and storing into views.

#include "array/device/map.hpp"

#include <algorithm>
#include <cstdlib>

#include "array/core/placement.hpp"
#include "array/device/launch.hpp"
#include "array/device/map.cl.hpp"
#include "array/graph/defer.hpp"
#include "base/arithmetic.hpp"
#include "runtime/current_device.hpp"
#include "runtime/device_scope.hpp"

namespace pinion {
namespace {

constexpr std::int64_t least_tiled_extent = 32;

struct Schedule {
    std::int64_t group_size;
    std::int64_t span;
    std::int64_t tile_rows = 1;
    std::int64_t tile_items = 1;
};

Schedule choose_schedule(const Device& device, const Traversal& traversal) {
    const bool is_tiled = traversal.middle.size() > 0;
    if (device.is_cpu()) {
        return is_tiled ? Schedule{16, 1, 64, 1} : Schedule{16, 64};
    }
    if (is_tiled && traversal.middle.extents[0] < least_tiled_extent) {
        return {256, 1, 4, 64};
    }
    return is_tiled ? Schedule{256, 1, 32, 8} : Schedule{256, 1};
}

// Makes an outer loop the middle one if some stream is dense along it and not along the row.
// A GPU also gains from a short one, such as the channels of an image that is split into planes.
void choose_tile_loop(Traversal& traversal, const Program& program, const Device& device) {
    const std::int64_t least_extent = device.is_cpu() ? least_tiled_extent : 2;
    for (const Stream& stream : program.streams()) {
        if (!stream.is_memory() || std::abs(traversal.stride(stream)) < least_extent ||
            traversal.length() < least_tiled_extent) {
            continue;
        }
        for (std::size_t loop = 0; loop < traversal.outer.size(); ++loop) {
            if (std::abs(traversal.outer.stride(stream.array.layout(), loop)) == 1 &&
                traversal.outer.extents[loop] >= least_extent) {
                traversal.middle = {{traversal.outer.extents[loop]}, {traversal.outer.axes[loop]}};
                traversal.outer.erase(loop);
                return;
            }
        }
    }
}

const Kernel& map_kernel(Device& device, const Program& program, const Traversal& traversal,
                         const Schedule& schedule) {
    std::string key = source_key(program, traversal, std::nullopt);
    key += static_cast<char>(schedule.tile_rows);
    if (const Kernel* kernel = device.recall(key)) {
        return * kernel;
    }
    Defines defines = generate_source(program, traversal, std::nullopt);
    defines.add("SPAN", schedule.span)
        .add("ONE_ROW", traversal.outer.size() + traversal.middle.size() == 0 ? 1 : 0)
        .add("TILE_ROWS", schedule.tile_rows)
        .add("TILE_ITEMS", schedule.tile_items);
    const Kernel& kernel = device.kernel(map_cl, "map", defines);
    device.remember(std::move(key), kernel);
    return kernel;
}

void run_map(Device& device, const Program& program) {
    Traversal traversal;
    traversal.outer = loops_over(program, all_axes(program.shape().size()));
    traversal.inner = take_inner(traversal.outer);
    choose_tile_loop(traversal, program, device);
    const Schedule schedule = choose_schedule(device, traversal);
    choose_lanes(traversal, program, device,
                 schedule.tile_rows > 1 ? schedule.tile_items : schedule.group_size);
    const Kernel& kernel = map_kernel(device, program, traversal, schedule);

    const std::int64_t outers = traversal.outer.extents.product();
    const std::int64_t middles = traversal.middle.extents.product();
    const std::int64_t items = divide_up(traversal.slots(), schedule.span);
    Launch launch(device, program, traversal);
    for (const std::int64_t count : {outers, middles, items, traversal.length()}) {
        launch.add_index(count);
    }
    const std::int64_t tiles =
        outers * divide_up(middles, schedule.tile_rows) * divide_up(items, schedule.tile_items);
    const std::size_t group_size = device.group_size(static_cast<std::size_t>(schedule.group_size));
    launch.run(kernel, Range::covering(static_cast<std::size_t>(tiles * schedule.tile_rows *
                                                                schedule.tile_items),
                                       group_size));
}

Array whole_of(const Array& deferred) {
    return deferred.view(Layout::row_major(deferred.storage().node()->shape));
}

// Makes the program compute those of the earlier arrays that have its shape and that fit.
void merge_earlier(Program& program, std::span<const Array> arrays) {
    for (std::size_t i = arrays.size(); i-- > 0;) {
        const Node* node = arrays[i].storage().node();
        if (node == nullptr || node->shape != program.shape() || node->is_stranded()) {
            continue;
        }
        Complexity merged = program.complexity();
        merged += complexity_of(arrays[i]);
        ++merged.streams;
        if (merged.fits_one_kernel(program.shape().size())) {
            program.add_output(whole_of(arrays[i]));
        }
    }
    program.keep_wanted();
}

void evaluate_last(Device& device, std::span<const Array> arrays) {
    const Array last = whole_of(arrays.back());
    Program program(last.shape());
    program.add_output(last);
    merge_earlier(program, arrays.first(arrays.size() - 1));
    run_map(device, program);
}

}  // namespace

// Going backwards, what a later array needs in memory is computed before it is merged in vain.
void evaluate(std::span<const Array> arrays) {
    for (; !arrays.empty(); arrays = arrays.first(arrays.size() - 1)) {
        if (const Node* node = arrays.back().storage().node()) {
            const DeviceScope scope(node->is_stranded() ? &open_device(*node->float64_device)
                                                        : nullptr);
            evaluate_last(current_device(), arrays);
        }
    }
}

void store_on_device(Device& device, const Array& target, const Array& value,
                     std::span<const Array> alongside) {
    make_room(std::span(&value, 1));
    Program program(target.shape());
    program.add_store(target, program.add(value));
    merge_earlier(program, alongside);
    run_map(device, program);
}

}  // namespace pinion
