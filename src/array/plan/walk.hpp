#pragma once

// A script that goes from element to element, or from number to number, is walking. The host does
// such a step far sooner than a launch; but a number that is pending on a device would keep each
// next step there too.

#include <vector>

#include "array/graph/graph.hpp"

namespace pinion {

/// Whether the thread's last few launches have each computed only single elements.
bool is_walking();

/// Follows the computing of one graph, which may be a step of a walk.
class WalkStep {
public:
    explicit WalkStep(const Graph& graph);

    /// Once the graph's launches are queued. In a walk, this waits for them, and fetches what the
    /// host needs to do the next step itself.
    void finish() const;

private:
    bool is_step_;
    std::int64_t launches_before_;
    std::vector<Ref<Storage>> needed_on_host_;
};

}  // namespace pinion
