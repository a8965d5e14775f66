#pragma once

// The second half of scheduling: which results share a kernel, and in what order kernels run.

#include <vector>

#include "array/code/draft.hpp"

namespace pinion {

struct ScheduledKernel {
    Program program;
    /// What it stores.
    std::vector<Result> results;
    /// Whether it goes on from the totals of its rows.
    bool needs_whole_rows = false;
    /// Why it did not merge with the kernels after it; empty if the graph has no more for it.
    std::string_view reason;
};

/// The kernels that compute a graph's outputs. This launches nothing and builds nothing.
std::vector<ScheduledKernel> schedule(const Graph& graph, const Device& device);

/// Whether a kernel reads elements of `result`'s base that it also writes, other than each for its
/// own new value.
bool reads_what_it_writes(const Graph& graph, const Program& program, const Result& result);

}  // namespace pinion
