#include "array/core/placement.hpp"
#include "array/device/handwritten.hpp"
#include "array/device/macros.cl.hpp"
#include "base/arithmetic.hpp"
#include "image/image.hpp"
#include "image/rank/box_counts.cl.hpp"
#include "image/rank/large_windows.hpp"

namespace pinion {
namespace {

// As box_counts.cl declares it.
struct CountingJob {
    cl_int height, width, channels, border, first_row, first_column, box_rows, box_columns,
        tile_rows;
    cl_uint down, across, place, flip, beyond;
};

// With these, a group's counts fit in 32 KiB.
constexpr std::int64_t counted_columns = 248;
constexpr std::int64_t counted_rows = 8;
constexpr std::int64_t counting_group = 128;

constexpr std::int64_t most_box_rows = 255;
constexpr std::int64_t most_box_columns = 181;
constexpr std::int64_t most_box_cells = (1 << 15) - 1;

}  // namespace

std::optional<Array> select_by_counts(const RankJob& job) {
    Device& device = *job.device;
    const Bounds bounds = Bounds::of(job.cells);
    const std::int64_t rows = bounds.most.row - bounds.least.row + 1;
    const std::int64_t columns = bounds.most.pixel - bounds.least.pixel + 1;
    const bool is_flat_box = bounds.least.plane == 0 && bounds.most.plane == 0 &&
                             rows * columns == static_cast<std::int64_t>(job.cells.size());
    // A histogram slides faster under a narrow box.
    const std::int64_t least_columns = device.is_cpu() ? 33 : 27;
    const std::int64_t group = device.is_cpu() ? 1 : counting_group;
    if (size_of(job.image.type()) > 1 || !is_flat_box || columns < least_columns ||
        columns > most_box_columns || rows > most_box_rows || rows * columns > most_box_cells ||
        tile_group_size(device) < group) {
        return std::nullopt;
    }

    const Stack stack = Stack::of(job.image);
    const std::int64_t across = divide_up(stack.width, counted_columns + 1 - columns);
    const std::int64_t strips = stack.batches * stack.depth * stack.channels * across;
    // A tall tile repays the start of its columns, but a short one has fewer different results.
    std::int64_t tile_rows = round_up(std::max<std::int64_t>(2 * rows, 32), counted_rows);
    const auto least_tiles = static_cast<std::int64_t>(4 * device.info().compute_units);
    while (tile_rows > 2 * counted_rows &&
           strips * divide_up(stack.height, tile_rows) < least_tiles) {
        tile_rows = round_up(tile_rows / 2, counted_rows);
    }
    const std::int64_t down = divide_up(stack.height, tile_rows);

    const Keys keys(job.image.type(), Order::rising);
    const CountingJob counting{static_cast<cl_int>(stack.height),
                               static_cast<cl_int>(stack.width),
                               static_cast<cl_int>(stack.channels),
                               job.boundary.code(),
                               static_cast<cl_int>(bounds.least.row),
                               static_cast<cl_int>(bounds.least.pixel),
                               static_cast<cl_int>(rows),
                               static_cast<cl_int>(columns),
                               static_cast<cl_int>(tile_rows),
                               static_cast<cl_uint>(down),
                               static_cast<cl_uint>(across),
                               static_cast<cl_uint>(job.place),
                               static_cast<cl_uchar>(keys.flip()),
                               static_cast<cl_uchar>(keys.beyond(job.boundary))};
    Defines defines = border_defines(false);
    keys.add_to(defines);
    defines.add(macros_cl)
        .add("COLUMNS", counted_columns)
        .add("ROWS", device.is_cpu() ? 1 : counted_rows)
        .add("GROUP", group);
    const Array samples = dense_on_device(job.image, device);
    Array result = new_image_like(job.image, job.image.type());
    device.launch(device.kernel(box_counts_cl, "select_by_counts", defines),
                  group_range(strips * down, group),
                  {result.output(device), samples.input(device), KernelArg::record(counting)});
    return result;
}

}  // namespace pinion
