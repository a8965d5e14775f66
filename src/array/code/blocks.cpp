#include "array/code/blocks.hpp"

namespace pinion {

// Going backwards, all the uses of a step are known before it is reached.
Blocks::Blocks(const Program& program, std::size_t phase)
    : homes_(program.steps.size(), unused), first_sides_(program.steps.size()) {
    const std::size_t phases = program.phases();
    for (auto id = static_cast<StepId>(program.steps.size()); id-- > 0;) {
        const Step& step = program.steps[id];
        if (step.form == Step::Form::fold && step.phase != phase) {
            // Its total is known, if this phase has any use for it.
            continue;
        }
        if (step.form == Step::Form::fold ||
            (step.form == Step::Form::store && phase + 1 == phases) ||
            (step.form == Step::Form::store_row && phase == phases)) {
            homes_[id] = outermost;
        }
        const BlockId home = homes_[id];
        if (home == unused) {
            continue;
        }
        std::array<BlockId, max_arity> blocks{home, home, home};
        if (step.form == Step::Form::choose) {
            blocks[1] = first_sides_[id] = open_block(home);
            blocks[2] = open_block(home);
        }
        for (std::size_t i = 0; i < max_arity && step.operands[i] != no_step; ++i) {
            use(step.operands[i], blocks[i]);
        }
    }
}

std::vector<StepId> Blocks::steps_of(BlockId block) const {
    std::vector<StepId> steps;
    for (std::size_t id = 0; id < homes_.size(); ++id) {
        if (homes_[id] == block) {
            steps.push_back(static_cast<StepId>(id));
        }
    }
    return steps;
}

Blocks::BlockId Blocks::open_block(BlockId parent) {
    parents_.push_back(parent);
    return static_cast<BlockId>(parents_.size() - 1);
}

// A step's home is the innermost block around all its uses. A block is newer than its parent.
void Blocks::use(StepId step, BlockId block) {
    BlockId& home = homes_[step];
    if (home == unused) {
        home = block;
    }
    while (home != block) {
        BlockId& newer = home > block ? home : block;
        newer = parents_[newer];
    }
}

}  // namespace pinion
