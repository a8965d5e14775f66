#pragma once

// What may be known of an integer before a routine runs.

#include <algorithm>
#include <array>
#include <cstdint>

#include "array/operations/operation.hpp"

namespace pinion::routine {

/// Wide enough for the product of two int64 values.
using Wide = __int128_t;

struct Interval {
    Wide least = INT64_MIN;
    Wide greatest = INT64_MAX;

    static Interval nothing() { return {1, 0}; }
    /// All that an exact type holds, and all of int64 for any other.
    static Interval of(DType type);

    bool is_empty() const { return least > greatest; }
    bool is_single() const { return least == greatest; }
    bool contains(const Interval& other) const {
        return other.is_empty() || (least <= other.least && other.greatest <= greatest);
    }
    Interval meet(const Interval& other) const {
        return {std::max(least, other.least), std::min(greatest, other.greatest)};
    }
    Interval join(const Interval& other) const;

    bool operator==(const Interval& other) const = default;
};

inline constexpr std::size_t most_counters = 3;

/// An integer in `range`. It is also the sum of each counter of a parallel routine times its slope,
/// and of something in `rest`.
struct Linear {
    using Slopes = std::array<std::int64_t, most_counters>;

    Interval range;
    Interval rest = range;
    Slopes slopes{};
    /// Whether it comes from data, so that the middle of its range says nothing of its usual value.
    bool is_from_data = false;

    bool is_flat() const { return slopes == Slopes{}; }
    Linear flattened() const { return {range, range, {}, is_from_data}; }
    Linear join(const Linear& other) const;
    /// The same, but a bound that `other` passes is given up, so that an analysis of a loop ends.
    Linear widen(const Linear& other) const;

    bool operator==(const Linear& other) const = default;
};

/// The result, in `type`, of an operation on exact operands. Nothing unless it is one whose result
/// is the same in any type that holds it and its operands.
std::optional<Linear> apply(const Operation& operation, DType type,
                            const std::array<Linear, max_arity>& operands);

/// Narrows two integers to the values for which the comparison gives `outcome`.
void refine(const Operation& comparison, bool outcome, Linear& a, Linear& b);

}  // namespace pinion::routine
