#pragma once

// Which steps a phase takes, and where. A step that only one side of a `choose` needs goes into a
// block for that side, so that an element pays only for the piece that it lies in.

#include <vector>

#include "array/code/program.hpp"

namespace pinion {

class Blocks {
public:
    using BlockId = std::uint16_t;
    static constexpr BlockId outermost = 0;

    /// The phase after the last closes a row.
    Blocks(const Program& program, std::size_t phase);

    /// The steps of a block, in order. Those in the blocks inside it are not among them.
    std::vector<StepId> steps_of(BlockId block) const;

    /// The block for the second operand of a `choose`. That for the third is the next.
    BlockId first_side_of(StepId choose) const { return first_sides_[choose]; }

private:
    static constexpr BlockId unused = 0xFFFF;

    BlockId open_block(BlockId parent);
    void use(StepId step, BlockId block);

    std::vector<BlockId> parents_{outermost};
    std::vector<BlockId> homes_;
    std::vector<BlockId> first_sides_;
};

}  // namespace pinion
