#pragma once

// Mesa's llvmpipe, which was made for graphics, allows a work-item 65,535 passes of all its loops
// together. It then ends them without a word. On such a driver each kernel reports whether that
// has happened, and its launch waits to hear.

#include <string>

#include "runtime/device.hpp"

namespace pinion {

/// The program, with a report as the last parameter of each kernel. A kernel must be laid out as
/// clang-format does it, and start with `kernel` or a macro whose name ends in `KERNEL`.
std::string with_loop_guards(const std::string& program);

/// The report of one launch.
class LoopReport {
public:
    explicit LoopReport(cl_context context);

    KernelArg argument() const { return buffer_.get(); }

    /// Waits for the launch, and throws if a loop was cut short. If the driver won't say, the
    /// launch stands, and is checked before any result is read.
    void await(Device& device, cl_command_queue queue, const Kernel& kernel) const;

private:
    Handle<cl_mem> buffer_;
};

}  // namespace pinion
