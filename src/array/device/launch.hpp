#pragma once

#include <vector>

#include "array/device/source.hpp"

namespace pinion {

/// One run of a generated kernel. It starts with the arguments for PARAMETERS, and with memory for
/// the program's outputs; nothing is changed until `run` has queued the kernel.
class Launch {
public:
    Launch(Device& device, const Program& program, const Traversal& traversal);

    void add(const KernelArg& argument) { arguments_.push_back(argument); }

    /// Adds an argument of type INDEX or COUNT.
    void add_index(std::int64_t value) {
        add(is_long_ ? KernelArg(value) : KernelArg(static_cast<std::int32_t>(value)));
    }

    void run(const Kernel& kernel, const Range& range);

private:
    struct Output {
        Storage* storage;
        /// New memory, or else the operand whose memory it takes.
        Block block;
        Storage* donor;
    };

    KernelArg buffer_of(const Stream& stream, Storage* donor);

    Device& device_;
    bool is_long_;
    Arena<2048> arena_;
    std::pmr::vector<KernelArg> arguments_{arena_.get()};
    std::pmr::vector<Output> outputs_{arena_.get()};
};

}  // namespace pinion
