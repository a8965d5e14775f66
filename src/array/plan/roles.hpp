#pragma once

// The first half of scheduling: which vertices go to memory. Any other is computed inside each
// kernel that reads it.

#include <string_view>
#include <vector>

#include "array/graph/graph.hpp"

namespace pinion {

struct Role {
    /// Whether some kernel has it for a result.
    bool is_result = false;
    /// If it is too costly to compute again, why. That kernel's other results may then read it only
    /// in step with it.
    std::string_view ends_kernel;
    /// For a patch: whether only its piece is written, over the base.
    bool writes_in_place = false;

    void store(std::string_view reason) {
        is_result = true;
        ends_kernel = ends_kernel.empty() ? reason : ends_kernel;
    }
};

inline constexpr std::string_view writes_into_array = "it writes into an existing array";
inline constexpr std::string_view overwrites_its_operand =
    "a later statement overwrites what it reads or gives";

/// A role for each vertex.
std::vector<Role> choose_roles(const Graph& graph, const Device& device);

/// Whether work on so many elements takes less time than a launch, so that launches are what count.
bool is_small(const Device& device, std::int64_t elements);

/// Whether it takes less time than walking a few statements, so that they are worth replaying.
bool is_modest(const Device& device, std::int64_t elements);

}  // namespace pinion
