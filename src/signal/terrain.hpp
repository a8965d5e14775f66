#pragma once

// Walking along a signal for as long as its samples stay within a range. A tree of the extremes of
// blocks lets a walk of n samples take O(log n) steps.

#include "array/core/array.hpp"

namespace pinion::signals {

/// Many walks, as vectors with an element for each.
struct Walks {
    /// The first position to look at, and the one before which a walk ends at the latest.
    Array from;
    Array until;
    /// 1 or -1.
    std::int64_t direction;
    /// A walk stops at a sample outside these, or at NaN.
    Array floor;
    Array ceiling;
    /// Whether a sample that equals the floor stops it too.
    bool stops_at_floor = false;
};

struct WalkEnds {
    /// The position of the sample that stopped each, or else `until`.
    Array stops;
    /// The least sample that each passed; infinite if it passed none.
    Array lowest;
};

class Terrain {
public:
    /// From a float64 vector.
    explicit Terrain(const Array& samples);

    WalkEnds walk(const Walks& walks) const;

private:
    Array samples_;
    /// The extremes of the blocks of each level, one level after another.
    Array lows_;
    Array highs_;
    int levels_ = 0;
};

}  // namespace pinion::signals
