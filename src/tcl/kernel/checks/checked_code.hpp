#pragma once

// Adds checks of its indices to a kernel's source.

#include <optional>
#include <set>
#include <string>
#include <vector>

namespace pinion::tcl::opencl {

/// The three pieces of source that make a kernel.
struct KernelCode {
    std::string helpers;
    std::string parameters;
    std::string body;
};

struct CheckedCode {
    /// Needs bounds.cl. After the kernel's own parameters come the bytes behind each of its
    /// pointers, as `ulong`, and then a `global pinion_Failure*`.
    KernelCode code;
    /// The arrays that a failure names by number, counted from 1.
    std::vector<std::string> arrays;
    /// The names on which the indices depend; or nothing, if they may depend on arrays' contents.
    std::optional<std::set<std::string>> steering;
};

/// Throws `PINION KERNEL UNCHECKABLE` at a form that it cannot check. If the code is not valid
/// OpenCL C, or has a form that is too rare to be told apart here, the result does not compile.
CheckedCode add_checks(const KernelCode& code);

}  // namespace pinion::tcl::opencl
