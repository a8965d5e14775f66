#pragma once

#include <map>

#include "array/machine/host_sweep.hpp"
#include "array/machine/window.hpp"

namespace pinion::routine {

struct MachineStep;

/// The buffers of a run on the host.
struct HostMemory {
    /// The first byte of each storage; or null for one that stays on its device.
    std::vector<std::byte*> bytes;
    /// By the buffer, for those.
    std::span<const std::optional<Array>> arrays;
    /// By the step that reads one.
    std::map<const MachineStep*, Window> windows;
};

/// Runs a routine on the host. It has code of its own for the commonest instructions, and calls the
/// operation table for the others, so it gives the host's usual bits.
class Machine {
public:
    explicit Machine(const Routine& routine);
    Machine(const Machine&) = delete;
    Machine& operator=(const Machine&) = delete;
    ~Machine();

    ExitId run(Registers& registers, HostMemory& memory);

private:
    std::vector<MachineStep> steps_;
    std::vector<HostSweep> sweeps_;
};

}  // namespace pinion::routine
