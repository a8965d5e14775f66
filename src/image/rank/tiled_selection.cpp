#include "image/rank/tiled_selection.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "image/rank/bisection.cl.hpp"
#include "image/rank/network.cl.hpp"
#include "image/rank/network.hpp"
#include "image/rank/planes.cl.hpp"
#include "image/rank/sliding_histogram.cl.hpp"

namespace pinion {
namespace {

// Every device has 64 KiB of constant memory.
constexpr std::size_t most_table_entries = 16384;

// A tile for each plane of a window, in local memory.
class Planes {
public:
    Planes(Tiles& tiles, const std::vector<Cell>& cells)
        : tiles_(tiles), bounds_(Bounds::of(cells)), origin_(tiles.origin_of(bounds_)) {}

    cl_int count() const { return static_cast<cl_int>(bounds_.most.plane - origin_.plane + 1); }
    std::int64_t extra_rows() const { return bounds_.most.row - origin_.row; }
    KernelArg origin() const { return KernelArg::record(origin_); }

    // Takes about `wanted_bytes` of the `room`, or more if the margins would fill most of that.
    bool fit(Tiles::Request request, std::int64_t wanted_bytes, std::int64_t room) {
        request.extra_rows = extra_rows();
        request.extra_columns = origin_.extra;
        const std::int64_t margins = 8 * (extra_rows() + 1) * (origin_.extra + tiles_.lanes());
        request.capacity = std::min(std::max(wanted_bytes / tiles_.sample_bytes(), margins),
                                    (room - tiles_.lanes()) / count());
        return tiles_.fit(request);
    }

    // A tap may read a word beyond what it needs.
    std::int64_t samples() const {
        return count() * tiles_.rows() * tiles_.pitch() + tiles_.lanes();
    }

    // From the corner of the first tile, with a column for a pixel.
    Cell within(const Cell& cell) const {
        return {cell.plane - origin_.plane, cell.row - origin_.row,
                cell.pixel * tiles_.stack().channels - origin_.column};
    }

    // Each cell's distance in samples from that corner.
    Array table(const std::vector<Cell>& cells) const {
        Array table(DType::int32, {static_cast<std::int64_t>(cells.size())});
        auto* entry = table.writable_host_data<cl_int>();
        for (const Cell& cell : cells) {
            const auto [plane, row, column] = within(cell);
            *entry++ = static_cast<cl_int>((plane * tiles_.rows() + row) * tiles_.pitch() + column);
        }
        return table;
    }

private:
    Tiles& tiles_;
    Bounds bounds_;
    TileOrigin origin_;
};

Defines plane_defines(const Tiles& tiles, std::int64_t group_size) {
    return tiles.defines(group_size).add(planes_cl);
}

const Kernel& network_kernel(const Tiles& tiles, const std::vector<Cell>& cells, std::size_t place,
                             std::int64_t rows) {
    std::string key = fmt::format("network {} {} {}:", tiles.variant(), place, rows);
    key.append(reinterpret_cast<const char*>(cells.data()), cells.size() * sizeof(Cell));
    if (const Kernel* known = tiles.device().recall(key)) {
        return *known;
    }
    Defines defines = plane_defines(tiles, tiles.group_size());
    defines.add("ROWS", rows)
        .add("UNLESS_NAN(key, least)", "(least == 0 ? least : key)")
        .add_generated(fmt::format(
            "INLINE void select_in_column(Lanes* results, local const Word* at, int pitch, "
            "int plane) {{\n{}}}\n",
            selection_network(cells, place, rows, tiles.is_real())));
    const Kernel& kernel = tiles.device().kernel(network_cl, "select_by_network", defines);
    tiles.device().remember(std::move(key), kernel);
    return kernel;
}

// The cells that have no other `step` rows from them.
std::vector<Cell> rim(const std::vector<Cell>& cells, std::int64_t step) {
    std::vector<Cell> result = cells;
    std::erase_if(result, [&](Cell cell) {
        cell.row += step;
        return std::binary_search(cells.begin(), cells.end(), cell);
    });
    return result;
}

}  // namespace

std::optional<Array> select_by_network(Tiles tiles, const std::vector<Cell>& cells,
                                       std::size_t place) {
    // Larger networks take seconds to build.
    const bool is_cpu = tiles.device().is_cpu();
    if (cells.size() > (is_cpu ? 49 : 81)) {
        return {};
    }
    Planes planes(tiles, cells);
    // Longer columns share more, but need more registers.
    const bool is_light = place == 0 || cells.size() <= 9;
    const std::int64_t rows = planes.extra_rows() == 0 ? 1 : is_light && !is_cpu ? 8 : 4;
    const std::int64_t bytes = is_cpu ? 65536 / planes.count() : 19000;
    if (!planes.fit({.row_step = rows}, bytes, tiles.room())) {
        return {};
    }
    std::vector<Cell> in_tile;
    in_tile.reserve(cells.size());
    for (const Cell& cell : cells) {
        in_tile.push_back(planes.within(cell));
    }
    return tiles.launch(network_kernel(tiles, in_tile, place, rows), tiles.group_size(),
                        planes.samples(), {planes.origin(), planes.count()});
}

std::optional<Array> select_by_histogram(Tiles tiles, const std::vector<Cell>& cells,
                                         std::size_t place) {
    if (tiles.sample_bytes() > 1 || cells.size() > most_table_entries) {
        return {};
    }
    std::vector<Cell> listed = cells;
    for (const std::int64_t step : {-1, 1}) {
        const std::vector<Cell> changing = rim(cells, step);
        listed.insert(listed.end(), changing.begin(), changing.end());
    }
    const std::size_t changes = (listed.size() - cells.size()) / 2;
    const bool search_is_quicker = 2 * changes > cells.size() && cells.size() <= 255;
    if (search_is_quicker || listed.size() > most_table_entries) {
        return {};
    }

    Device& device = tiles.device();
    const std::int64_t group_size = std::min<std::int64_t>(tiles.group_size(), 32);
    const std::int64_t histogram_bytes = std::max<std::int64_t>(512 * group_size, 1024);
    Planes planes(tiles, cells);
    // Tiles are tall, since each column starts with a whole window.
    const std::int64_t columns = device.is_cpu() ? 128 : std::max<std::int64_t>(group_size, 32);
    if (!planes.fit({.columns = columns}, device.is_cpu() ? 65536 : 8192,
                    tiles.room() - histogram_bytes)) {
        return {};
    }
    const Array table = planes.table(listed);
    return tiles.launch(device.kernel(sliding_histogram_cl, "select_by_histogram",
                                      plane_defines(tiles, group_size)),
                        group_size, planes.samples() + histogram_bytes,
                        {planes.origin(), planes.count(), table.buffer(device),
                         static_cast<cl_int>(cells.size()), static_cast<cl_int>(place),
                         static_cast<cl_int>(changes), static_cast<cl_int>(planes.samples())});
}

std::optional<Array> select_by_search(Tiles tiles, const std::vector<Cell>& cells,
                                      std::size_t place) {
    // The kernel counts in keys.
    if (cells.size() > (tiles.sample_bytes() == 1 ? 255 : most_table_entries)) {
        return {};
    }
    Planes planes(tiles, cells);
    if (!planes.fit({}, 16384, tiles.room())) {
        return {};
    }
    Device& device = tiles.device();
    const Array table = planes.table(cells);
    return tiles.launch(
        device.kernel(bisection_cl, "select_by_search", plane_defines(tiles, tiles.group_size())),
        tiles.group_size(), planes.samples(),
        {planes.origin(), planes.count(), table.buffer(device), static_cast<cl_int>(cells.size()),
         static_cast<cl_int>(place)});
}

}  // namespace pinion
