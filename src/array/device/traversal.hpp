#pragma once

// How a kernel walks a program's shape.

#include "array/code/program.hpp"
#include "array/core/loops.hpp"
#include "base/arithmetic.hpp"

namespace pinion {

/// Elements are visited a row at a time. Two numbers find a row, each counting through its own
/// loops: `outer` and `middle`. A row is cut into slots, and one call of the generated code
/// computes the `width` lanes of one slot.
struct Traversal {
    Loops outer;
    Loops middle;
    /// One loop, along the row.
    Loops inner;

    std::size_t width = 1;
    /// The distance along the row between a slot's lanes. More than 1 interleaves the slots of
    /// neighbouring work-items, so that a GPU merges their accesses even when unaligned.
    std::size_t lane_step = 1;
    /// Whether each slot of every stream with stride 1 starts at a multiple of `width`.
    bool is_aligned = false;
    /// Whether some count or position needs 64 bits.
    bool is_long = false;

    std::int64_t length() const { return inner.extents[0]; }
    std::int64_t slots() const;

    /// The stride along the row.
    std::int64_t stride(const Stream& stream) const { return inner.stride(stream.layout, 0); }
};

/// The loops over some of the program's axes.
Loops loops_over(const Program& program, const Axes& axes);

/// Takes the innermost of `loops` out; with none left, gives a loop of one pass.
Loops take_inner(Loops& loops);

/// Chooses the lanes and the index type, once the loops are set. `neighbours` is the number of
/// work-items that follow each other along a row, whose lanes may interleave.
void choose_lanes(Traversal& traversal, const Program& program, const Device& device,
                  std::int64_t neighbours);

}  // namespace pinion
