#include "signal/terrain.hpp"

#include <algorithm>
#include <limits>

#include "array/core/placement.hpp"
#include "array/reduce/reduce.hpp"
#include "array/shape/views.hpp"
#include "signal/samples.hpp"
#include "signal/terrain.cl.hpp"

namespace pinion::signals {
namespace {

constexpr int fan_bits = 5;
constexpr std::int64_t fan = 1 << fan_bits;

Array block_extremes(Reduction reduction, const Array& below) {
    const std::int64_t blocks = below.size() / fan;
    return reduce(reduction, reshape(narrow(below, 0, 0, blocks * fan), {blocks, fan}), {1});
}

struct HostTerrain {
    /// Level 0 has the samples.
    std::vector<const double*> lows;
    std::vector<const double*> highs;

    template <class Passes>
    std::pair<std::int64_t, double> walk(std::int64_t at, std::int64_t until,
                                         std::int64_t direction, const Passes& passes) const {
        double lowest = std::numeric_limits<double>::infinity();
        // Once a block has failed, the walk ends within it, so only smaller ones are tried.
        for (std::size_t levels = lows.size(); at != until && levels > 0;) {
            const std::int64_t edge = direction > 0 ? at : at + 1;
            std::size_t level = 0;
            std::int64_t size = 1;
            while (level + 1 < levels && (edge & (size * fan - 1)) == 0 &&
                   size * fan <= (until - at) * direction) {
                ++level;
                size *= fan;
            }
            const std::int64_t block = at >> (fan_bits * level);
            if (passes(lows[level][block], highs[level][block])) {
                lowest = std::min(lowest, lows[level][block]);
                at += direction * size;
            } else {
                levels = level;
            }
        }
        return {at, lowest};
    }
};

void walk_on_host(const HostTerrain& terrain, const Walks& walks, const WalkEnds& ends) {
    const Array from = dense_on_host(walks.from);
    const Array until = dense_on_host(walks.until);
    const Array floors = dense_on_host(walks.floor);
    const Array ceilings = dense_on_host(walks.ceiling);
    auto* const stops = ends.stops.writable_host_data<std::int64_t>();
    auto* const lowest = ends.lowest.writable_host_data<double>();
    for (std::int64_t i = 0, count = from.size(); i < count; ++i) {
        const double floor = floors.host_data<double>()[i];
        const double ceiling = ceilings.host_data<double>()[i];
        const auto passes = [&](double low, double high) {
            return high <= ceiling && (walks.stops_at_floor ? low > floor : low >= floor);
        };
        std::tie(stops[i], lowest[i]) =
            terrain.walk(from.host_data<std::int64_t>()[i], until.host_data<std::int64_t>()[i],
                         walks.direction, passes);
    }
}

}  // namespace

Terrain::Terrain(const Array& samples) : samples_(samples), lows_(samples), highs_(samples) {
    Array lows = samples;
    Array highs = samples;
    for (; lows.size() >= fan; ++levels_) {
        lows = block_extremes(Reduction::minimum, lows);
        highs = block_extremes(Reduction::maximum, highs);
        evaluate(std::array{lows, highs});
        lows_ = levels_ == 0 ? lows : joined({lows_, lows}, 0);
        highs_ = levels_ == 0 ? highs : joined({highs_, highs}, 0);
    }
}

WalkEnds Terrain::walk(const Walks& walks) const {
    const std::int64_t count = walks.from.size();
    if (count == 0) {
        return {walks.from, walks.ceiling};
    }
    WalkEnds ends{Array(DType::int64, {count}), Array(DType::float64, {count})};
    Device* device = choose_device(count, DType::float64, {&samples_, &walks.from}, HostCost{30});
    if (device == nullptr) {
        const Array samples = dense_on_host(samples_);
        const Array lows = dense_on_host(lows_);
        const Array highs = dense_on_host(highs_);
        HostTerrain terrain{{samples.host_data<double>()}, {samples.host_data<double>()}};
        std::int64_t start = 0;
        for (int level = 1; level <= levels_; ++level) {
            terrain.lows.push_back(lows.host_data<double>() + start);
            terrain.highs.push_back(highs.host_data<double>() + start);
            start += samples.size() >> (fan_bits * level);
        }
        walk_on_host(terrain, walks, ends);
        return ends;
    }
    std::vector<Array> held;
    const auto input = [&](const Array& array) {
        return held.emplace_back(dense_on_device(array, *device)).input(*device);
    };
    device->launch(device->kernel(terrain_cl, "walk_terrain", Defines().add("FAN_BITS", fan_bits)),
                   Range::covering(static_cast<std::size_t>(count), device->group_size(64)),
                   {ends.stops.output(*device), ends.lowest.output(*device), input(samples_),
                    input(lows_), input(highs_), samples_.size(), levels_, input(walks.from),
                    input(walks.until), walks.direction, input(walks.floor), input(walks.ceiling),
                    walks.stops_at_floor ? 1 : 0, count});
    return ends;
}

}  // namespace pinion::signals
