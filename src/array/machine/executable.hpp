#pragma once

#include "array/machine/code.hpp"
#include "array/machine/machine.hpp"
#include "array/machine/work.hpp"

namespace pinion::routine {

/// What one run of a routine works on.
struct Bindings {
    Bindings() = default;
    explicit Bindings(const Routine& routine)
        : registers(routine.initial), arrays(routine.buffers.size()) {}

    Registers registers;
    /// By the buffer. The caller gives the inputs and the targets. A buffer is an array's whole
    /// storage.
    std::vector<std::optional<Array>> arrays;
};

/// A routine, and what has been worked out to run it.
class Executable {
public:
    explicit Executable(Routine routine);

    const Routine& routine() const { return routine_; }
    const std::vector<Register>& parameters() const { return parameters_; }
    const std::vector<BufferId>& buffers() const { return buffers_; }
    bool uses_float64() const { return uses_float64_; }
    bool has_sweeps() const { return has_sweeps_; }

    Bindings start() const { return Bindings(routine_); }

    /// Brings `facts` and `work` up to date. Gives whether they may have changed.
    bool analyse(const Registers& registers, std::span<const Assumption> assumptions);
    const Facts& facts() const { return facts_; }
    const Work& work() const { return work_; }

    Machine& machine();

    /// The kernel `name` of `source`, which calls the function `routine`. `define` adds the other
    /// macros that it needs, which may depend only on the facts and on `variant`.
    const Kernel& kernel(Device& device, const KernelSource& source, std::string_view name,
                         Team team, std::size_t variant,
                         const std::function<void(Defines&)>& define) const;

private:
    Routine routine_;
    std::vector<Register> parameters_;
    std::vector<BufferId> buffers_;
    bool uses_float64_;
    bool has_sweeps_;
    /// Tells it from the thread's other routines.
    std::uint64_t serial_;
    std::unique_ptr<Machine> machine_;

    /// What the facts follow from.
    std::optional<std::vector<std::int64_t>> premises_;
    Facts facts_;
    Work work_;
};

}  // namespace pinion::routine
