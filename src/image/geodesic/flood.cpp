#include <algorithm>
#include <queue>

#include "array/core/placement.hpp"
#include "array/device/macros.cl.hpp"
#include "array/operations/elementwise.hpp"
#include "array/shape/create.hpp"
#include "base/error.hpp"
#include "image/geodesic/flow.cl.hpp"
#include "image/geodesic/lattice.cl.hpp"
#include "image/geodesic/lattice.hpp"
#include "image/geodesic/rasters.cl.hpp"
#include "image/geodesic/sweeps.cl.hpp"

namespace pinion {
namespace {

// What a cell that holds `own` becomes by one link from a cell that holds `source`.
template <class T>
T raised(T own, T source, T ceiling, std::int32_t shift, Flow flow) {
    if constexpr (std::is_unsigned_v<T>) {
        if (flow == Flow::bits) {
            return own | (ceiling & (shift >= 0 ? source >> shift : source << -shift));
        }
        source -= flow == Flow::fading && source > 0 ? 1 : 0;
    }
    return std::max(own, std::min(source, ceiling));
}

// The highest cell gives first, so that few cells rise twice.
template <class T>
Array flood_on_host(const Array& start, const Array& ceilings, const Array& links, Flow flow) {
    const Array cells = dense_on_host(cast(start, dtype_of<T>()));
    const Array limits = dense_on_host(cast(ceilings, dtype_of<T>()));
    T* const state = cells.writable_host_data<T>();
    const T* const ceiling = limits.host_data<T>();
    const std::span table(links.host_data<std::int32_t>(), static_cast<std::size_t>(links.size()));

    std::priority_queue<std::pair<T, std::int64_t>> risen;
    const auto give = [&](std::int64_t from) {
        for (std::size_t link = 0; link < table.size(); link += 2) {
            const std::int64_t to = from - table[link];
            if (to < 0 || to >= cells.size()) {
                continue;
            }
            const T value = raised(state[to], state[from], ceiling[to], table[link + 1], flow);
            if (value != state[to]) {
                state[to] = value;
                risen.emplace(value, to);
            }
        }
    };
    for (std::int64_t cell = 0; cell < cells.size(); ++cell) {
        give(cell);
    }
    while (!risen.empty()) {
        const auto [value, cell] = risen.top();
        risen.pop();
        if (value == state[cell]) {
            give(cell);
        }
    }
    return cast(cells, start.type());
}

// The number of tiles of each colour, as `find_tile` counts them.
std::vector<std::size_t> tiles_by_colour(const std::vector<Lattice::Axis>& axes) {
    std::vector<std::size_t> counts{1};
    for (const Lattice::Axis& axis : axes) {
        const auto tiles = static_cast<std::size_t>(axis.tiles);
        std::vector<std::size_t> next;
        for (const std::size_t count : counts) {
            if (axis.reach > 0 && tiles > 1) {
                next.push_back(count * ((tiles + 1) / 2));
                next.push_back(count * (tiles / 2));
            } else {
                next.push_back(count * tiles);
            }
        }
        counts = std::move(next);
    }
    return counts;
}

Array filled_on_device(Device& device, std::int32_t value, std::int64_t count) {
    Array result(DType::int32, {count});
    device.fill(result.writable_buffer(device), 0, result.bytes(), &value, sizeof(value));
    return result;
}

}  // namespace

Array Lattice::flood(const Array& state, const Array& ceiling, Flow flow) const {
    if (device_ != nullptr) {
        flood_on_device(state, ceiling, flow);
        return state;
    }
    if (!is_exact(state.type())) {
        return flood_on_host<double>(state, ceiling, link_table(), flow);
    }
    return is_signed(state.type())
               ? flood_on_host<std::int64_t>(state, ceiling, link_table(), flow)
               : flood_on_host<std::uint64_t>(state, ceiling, link_table(), flow);
}

// A work-item for each cell of the tile's largest cross-section.
std::int64_t Lattice::sweep_group_size() const {
    std::int64_t cells = 1;
    std::int64_t shortest = size_;
    for (const Axis& axis : axes_) {
        cells *= axis.tile;
        shortest = std::min<std::int64_t>(shortest, axis.reach > 0 ? axis.tile : size_);
    }
    const auto wanted =
        static_cast<std::size_t>(std::clamp<std::int64_t>(cells / shortest, 32, 256));
    return static_cast<std::int64_t>(device_->group_size(wanted));
}

Defines Lattice::sweep_defines() const {
    constexpr std::array names{"X", "Y", "Z"};
    const std::size_t rank = axes_.size();
    Defines defines;
    for (std::size_t i = 0; i < names.size(); ++i) {
        const Axis axis = i < rank ? axes_[rank - 1 - i] : Axis{};
        defines.add(fmt::format("TILE_{}", names[i]), axis.tile)
            .add(fmt::format("REACH_{}", names[i]), axis.reach);
    }
    std::string links;
    for (const Link& link : links_) {
        links += fmt::format("DO({}, {}, {}, {}) ", link.step[rank - 1], link.step[rank - 2],
                             rank > 2 ? link.step[rank - 3] : 0, link.shift);
    }
    defines.add("FOR_EACH_LINK(DO)", links).add("GROUP", sweep_group_size());
    return defines;
}

void Lattice::flood_on_device(const Array& state, const Array& ceiling, Flow flow) const {
    Device& device = *device_;
    Defines defines = uses_sweeps_ ? sweep_defines() : Defines();
    defines.add("T", opencl_name(state.type()))
        .add("FLOW", static_cast<int>(flow))
        .add(macros_cl)
        .add(flow_cl)
        .add(lattice_cl);
    const Kernel& kernel = uses_sweeps_ ? device.kernel(sweeps_cl, "flood_by_sweeps", defines)
                                        : device.kernel(rasters_cl, "flood_by_rasters", defines);
    const std::size_t raster_group = device.is_cpu() ? 1 : device.group_size(32);
    const auto group = uses_sweeps_ ? static_cast<std::size_t>(sweep_group_size()) : raster_group;

    const std::vector<std::size_t> counts = tiles_by_colour(axes_);
    std::int64_t tiles = 1;
    for (const Axis& axis : axes_) {
        tiles *= axis.tiles;
    }
    const Array axes = from_memory(axes_.data(), DType::int32, {std::ssize(axes_), 4});
    const Array links = link_table();
    const Array awake = filled_on_device(device, 1, tiles);
    const Array last_waking = filled_on_device(device, 0, 1);

    const auto launch = [&](std::size_t colour, std::int32_t round) {
        std::vector<KernelArg> arguments{state.writable_buffer(device),
                                         ceiling.buffer(device),
                                         awake.writable_buffer(device),
                                         last_waking.writable_buffer(device),
                                         axes.buffer(device),
                                         static_cast<std::int32_t>(axes_.size()),
                                         static_cast<std::int32_t>(colour),
                                         round};
        if (uses_sweeps_) {
            device.launch(kernel, Range::groups(counts[colour], group), arguments);
            return;
        }
        arguments.insert(arguments.end(),
                         {static_cast<std::int32_t>(counts[colour]), links.buffer(device),
                          static_cast<std::int32_t>(links.extent(0))});
        device.launch(kernel, Range::covering(counts[colour], group), arguments);
    };

    // A round with no tile awake costs less than a wait, so long floods ask less and less often.
    std::int32_t round = 0;
    do {
        for (std::int32_t left = std::clamp(round / 2, 1, 16); left > 0; --left) {
            ++round;
            for (std::size_t colour = 0; colour < counts.size(); ++colour) {
                launch(colour, round);
            }
        }
    } while (last_waking.item().as<std::int32_t>() == round);
}

}  // namespace pinion
