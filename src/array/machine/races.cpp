#include "array/machine/races.hpp"

namespace pinion::routine {
namespace {

using Counts = std::array<Wide, most_counters>;

Wide magnitude(Wide value) {
    return value < 0 ? -value : value;
}

// The indices that a touch reaches along one axis. Those outside it fail, and touch nothing.
Linear indices_of(const Reach& reach, const Facts::Ends& ends) {
    Linear indices = ends.first.join(ends.last);
    indices.range = indices.range.meet({reach.is_position ? -ends.extent : 0, ends.extent - 1});
    if (!indices.range.is_empty() && indices.range.greatest < 0) {
        for (Interval* interval : {&indices.range, &indices.rest}) {
            *interval = {interval->least + ends.extent, interval->greatest + ends.extent};
        }
    }
    return indices.is_flat() ? indices.flattened() : indices;
}

Wide greatest_difference(const Interval& a, const Interval& b) {
    return std::max(a.greatest - b.least, b.greatest - a.least);
}

// Finds a counter that must be the same in two passes whose indices are equal: one whose least
// change is more than all the rest can make up for. Its count becomes 1.
bool settle_counter(const Linear& a, const Linear& b, Counts& counts) {
    if (a.slopes != b.slopes) {
        return false;
    }
    for (std::size_t k = 0; k < most_counters; ++k) {
        Wide slack = greatest_difference(a.rest, b.rest);
        for (std::size_t other = 0; other < most_counters; ++other) {
            slack += other != k ? magnitude(a.slopes[other]) * (counts[other] - 1) : 0;
        }
        if (counts[k] > 1 && magnitude(a.slopes[k]) > slack) {
            counts[k] = 1;
            return true;
        }
    }
    return false;
}

bool may_collide(const Routine& routine, const Facts& facts, std::size_t first, std::size_t second,
                 Counts counts) {
    std::vector<std::pair<Linear, Linear>> axes;
    for (std::size_t axis = 0; axis < facts.touches[first].size(); ++axis) {
        const Facts::Ends& ends = facts.touches[first][axis];
        const Linear a = indices_of(routine.touches[first].reaches[axis], ends);
        const Linear b =
            indices_of(routine.touches[second].reaches[axis], facts.touches[second][axis]);
        if (a.range.is_empty() || b.range.is_empty()) {
            return false;
        }
        // Indices that are the extent apart are one position.
        if (greatest_difference(a.range, b.range) < ends.extent) {
            if (a.range.meet(b.range).is_empty()) {
                return false;
            }
            axes.emplace_back(a, b);
        }
    }
    while (std::ranges::any_of(
        axes, [&](const auto& axis) { return settle_counter(axis.first, axis.second, counts); })) {
    }
    return std::ranges::any_of(counts, [](Wide count) { return count > 1; });
}

}  // namespace

std::optional<Race> find_race(const Routine& routine, const Facts& facts) {
    Counts counts{1, 1, 1};
    for (std::size_t k = 0; k < routine.counters.size(); ++k) {
        counts[k] = facts.ranges[routine.counters[k]].greatest + 1;
    }
    const std::vector<Touch>& touches = routine.touches;
    for (std::size_t i = 0; i < touches.size(); ++i) {
        for (std::size_t j = 0; touches[i].is_write && j < touches.size(); ++j) {
            if (touches[i].buffer == touches[j].buffer && !facts.touches[i].empty() &&
                !facts.touches[j].empty() && may_collide(routine, facts, i, j, counts)) {
                return Race{touches[i], touches[j]};
            }
        }
    }
    return std::nullopt;
}

}  // namespace pinion::routine
