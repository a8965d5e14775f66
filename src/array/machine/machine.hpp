#pragma once

#include <map>

#include "array/machine/host_sweep.hpp"
#include "array/machine/window.hpp"

namespace pinion::routine {

/// The buffers of a run on the host.
struct HostMemory {
    /// The first byte of each storage; or null for one that stays on its device.
    std::vector<std::byte*> bytes;
    /// By the buffer, for those.
    std::span<const std::optional<Array>> arrays;
    /// By the instruction that reads one.
    std::map<std::size_t, Window> windows;
};

/// Runs a routine on the host. It has steps of its own for the commonest instructions on int64 and
/// float64, and calls the operation table for the others, so it gives the host's usual bits.
class Machine {
public:
    explicit Machine(const Routine& routine);

    ExitId run(Registers& registers, HostMemory& memory);

private:
    enum class Code : std::uint8_t;

    struct Step {
        Code code;
        Register result = none;
        Register a = none;
        Register b = none;
        Register c = none;
        /// A buffer, a sweep, an exit, or the step to jump to.
        std::uint32_t subject = 0;
        HostLoop loop = nullptr;
    };

    void add(const Routine& routine, const Instruction& instruction);
    void add_computation(const Routine& routine, const Instruction& instruction);
    void add_test(const Routine& routine, const Instruction& test, Label label);

    std::vector<Step> steps_;
    std::vector<HostSweep> sweeps_;
};

}  // namespace pinion::routine
