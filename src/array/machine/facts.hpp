#pragma once

// What follows for a routine's integers from the values of its invariants. A kernel drops the
// checks that cannot fail, and computes in 32 bits what fits them.

#include <string>

#include "array/machine/interval.hpp"
#include "array/routine/routine.hpp"

namespace pinion::routine {

/// Whether the analysis follows values of that type.
constexpr bool is_tracked(DType type) {
    return is_exact(type) && type != DType::uint64;
}

/// What the caller knows of one of the inputs. The others may have any value.
struct Assumption {
    Register input;
    Interval range;

    bool operator==(const Assumption& other) const = default;
};

struct Facts {
    struct OfInstruction {
        bool is_reached = false;
        /// For one that has an exit or a label, whether it may go there.
        bool may_leave = false;
        /// For an index, whether it may be negative. For an operation, whether it needs its type.
        /// For a sweep, whether it may be long.
        bool is_general = false;
        /// The usual number of passes of a loop, or of lanes of a sweep.
        double usual_count = 0;
    };

    /// The ends of each reach of a touch.
    struct Ends {
        Linear first;
        Linear last;
        Wide extent;
    };

    std::vector<OfInstruction> instructions;
    /// All the values that each register is given.
    std::vector<Interval> ranges;
    /// By the touch; empty for one that is never made.
    std::vector<std::vector<Ends>> touches;
    /// Whether some exit but `finished` may be taken.
    bool may_fail = false;

    bool fits_int32(Register number) const {
        return Interval::of(DType::int32).contains(ranges[number]);
    }

    /// Two with the same summary give the same kernel.
    std::string summary;
};

Facts analyse(const Routine& routine, const Registers& registers,
              std::span<const Assumption> assumptions);

}  // namespace pinion::routine
