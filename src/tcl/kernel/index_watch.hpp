#pragma once

// Learns whether a launch of a kernel with checks went out of range.

#include <optional>
#include <unordered_set>

#include "runtime/device.hpp"

namespace pinion::tcl::opencl {

/// Tcl has no way to fail while it makes a value's text, as for `puts $y`. So the launch itself
/// must report a bad index, and waits to know. It need not if the same indices have passed before.
class IndexWatch {
public:
    struct Failure {
        /// Counted from 1.
        cl_uint array = 0;
        cl_long index = 0;
        cl_ulong length = 0;
    };

    explicit IndexWatch(Device& device) : device_(&device) {}

    /// The kernel's `pinion_Failure`, which shows none.
    cl_mem buffer();

    /// Call this after each launch. `pattern` is all that decides its indices, if that is known.
    std::optional<Failure> outcome(std::optional<std::string> pattern);

private:
    Ref<Device> device_;
    Handle<cl_mem> buffer_;
    std::unordered_set<std::string> sound_patterns_;
};

}  // namespace pinion::tcl::opencl
