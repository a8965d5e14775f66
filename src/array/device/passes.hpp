#pragma once

// Many passes of a loop in one launch. Its work-groups wait for each other between the stages of a
// pass, which takes a GPU a fraction of the time that a launch does.

#include <optional>
#include <variant>
#include <vector>

#include "array/device/launch.hpp"

namespace pinion {

/// One launch of a pass.
struct Stage {
    /// The loop's counter, as a constant.
    struct Counter {
        bool operator==(const Counter& other) const = default;
    };
    /// The number of a buffer, the bytes of a constant, or the counter.
    using Operand = std::variant<std::size_t, std::string, Counter>;

    const Launch* launch;
    /// One for each of its bindings. Within a pass, no buffer is written twice.
    std::vector<Operand> operands;
};

class PassKernel {
public:
    /// Between passes, buffer `i` becomes what buffer `next[i]` was. Gives nothing where the device
    /// could not run such a kernel, or would gain nothing.
    static std::optional<PassKernel> make(Device& device, std::vector<Stage> stages,
                                          const std::vector<std::size_t>& next);

    /// The most passes for one launch, which nothing can interrupt.
    std::size_t most_passes() const { return most_passes_; }

    /// Whether `run` would not have to wait for the compiler.
    bool is_built(Device& device) const { return device.is_built(*kernel_); }

    void run(Device& device, std::span<const cl_mem> buffers, std::size_t passes,
             std::int64_t counter, std::int64_t step) const;

private:
    const Kernel* kernel_ = nullptr;
    Range range_;
    std::size_t most_passes_ = 0;
    /// Those that follow the buffers, and are the same for every launch.
    std::vector<KernelArg> arguments_;
};

}  // namespace pinion
