#pragma once

// The program that `pinion::kernel` makes of a script's code.

#include "runtime/device.hpp"
#include "tcl/kernel/checks/checked_code.hpp"

namespace pinion::tcl::opencl {

/// A driver must choose a group size that divides the number of work-items, which for an awkward
/// number is slow on a GPU, and which PoCL compiles for anew. So where the code cannot tell, the
/// launch is rounded up to whole groups of one size, and the extra work-items return at once.
class UserProgram {
public:
    UserProgram(std::string name, KernelCode code, bool is_checked);

    /// Whether its last parameter is the number of work-items that are wanted.
    bool may_round_up() const { return may_round_up_; }

    /// Null if it is unchecked. Ask after `build`.
    const CheckedCode* checks() const { return checked_ ? &*checked_ : nullptr; }

    /// A kernel that nothing else uses.
    Kernel build(Device& device);

private:
    std::string source_of(const KernelCode& code) const;
    const Kernel& build_plain(Device& device) const;
    const Kernel& build_checked(Device& device);

    std::string name_;
    KernelCode code_;
    bool is_checked_;
    std::optional<CheckedCode> checked_;
    std::string remark_;
    bool needs_float64_ = false;
    bool may_round_up_ = false;
};

}  // namespace pinion::tcl::opencl
