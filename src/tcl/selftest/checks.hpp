#pragma once

// What the self-test computes on the host and on a device.

#include <span>
#include <string_view>

namespace pinion::tcl::selftest {

struct Check {
    /// The folder under `src/` whose kernels it is for.
    std::string_view family;
    /// For `vexpr`.
    std::string_view script;
    /// The share of its elements that may differ, where a last bit can tip a comparison.
    double may_differ = 0;
};

/// Those of one family are together.
std::span<const Check> all_checks();

/// A Tcl script that makes the variables and vprocs of the checks.
std::string_view preparation();

}  // namespace pinion::tcl::selftest
