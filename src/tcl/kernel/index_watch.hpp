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
    /// `arrays` are the names that the kernel's checks know by number.
    IndexWatch(Device& device, std::string kernel, std::vector<std::string> arrays)
        : device_(&device), kernel_(std::move(kernel)), arrays_(std::move(arrays)) {}

    /// The kernel's `pinion_Failure`, which shows none.
    cl_mem buffer();

    /// The error of the launch just made, if any. `pattern` is all that decides its indices, if
    /// that is known.
    std::optional<Error> outcome(std::optional<std::string> pattern);

private:
    Ref<Device> device_;
    std::string kernel_;
    std::vector<std::string> arrays_;
    Handle<cl_mem> buffer_;
    std::unordered_set<std::string> sound_patterns_;
};

}  // namespace pinion::tcl::opencl
