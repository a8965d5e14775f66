#pragma once

// Counts the work of passing between arrays and Tcl's values, so that tests need not time it.

#include <cstdint>

namespace pinion::tcl {

struct Conversions {
    /// Elements written as text.
    std::int64_t printed = 0;
    /// Elements read from lists.
    std::int64_t read = 0;
    /// Items of lists whose addresses were compared with those that they had.
    std::int64_t compared = 0;
};

/// This thread's totals.
inline Conversions& conversions() {
    thread_local Conversions totals;
    return totals;
}

}  // namespace pinion::tcl
