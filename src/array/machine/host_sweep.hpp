#pragma once

#include "array/routine/routine.hpp"

namespace pinion::routine {

/// A sweep as the host runs it: each instruction on a few hundred lanes at a time.
class HostSweep {
public:
    /// `code` is from the sweep's first instruction to just before its last.
    HostSweep(const Routine& routine, std::span<const Instruction> code);

    /// `buffers` has the first byte of each.
    void run(Registers& registers, std::span<std::byte* const> buffers);

private:
    /// Memory for one value in each lane.
    using Slot = std::uint32_t;

    struct Step {
        Instruction instruction;
        /// Of an element that it reads from a buffer, writes to one, or folds.
        std::size_t size;
        HostLoop loop = nullptr;
        Slot result = none;
        std::array<Slot, max_arity> operands{none, none, none};
    };

    std::byte* memory_of(Slot slot);
    void run(const Step& step, std::int64_t first, std::size_t count, const Registers& registers,
             std::span<std::byte* const> buffers);
    void finish_fold(const Step& step, std::size_t count, Scalar& total);

    Register count_;
    std::vector<Step> steps_;
    /// The registers that are the same in each lane, and the slots that repeat them.
    std::vector<std::pair<Register, Slot>> repeated_;
    /// Where each slot's values are: in its own memory, or where they were loaded from.
    std::vector<const void*> values_;
};

}  // namespace pinion::routine
