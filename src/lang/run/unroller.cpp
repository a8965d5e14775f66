#include "lang/run/unroller.hpp"

#include <algorithm>

#include "array/plan/roles.hpp"
#include "runtime/current_device.hpp"
#include "runtime/settings.hpp"

namespace pinion {
namespace {

// It takes this many to repay the build of another kernel.
constexpr std::uint64_t least_unrolled_passes = 64;
constexpr std::size_t most_passes_in_kernel = 4;
constexpr std::size_t most_nodes_in_kernel = 100;

// Walking a longer pass takes more time than its kernel on arrays that could be replayed.
constexpr std::size_t most_quickly_walked_nodes = 16;

}  // namespace

bool Unroller::decide(const Counter& counter) {
    if (!is_active()) {
        is_examining_ = std::exchange(commands_, stats().commands) != stats().commands &&
                        counter.passes_after() >= least_unrolled_passes &&
                        is_enabled(Mechanism::fusion);
        return is_examining_;
    }
    // The last few passes go one by one, so that they need no kernel of their own.
    if (awaited_ == 0 && counter.passes_after() >= passes_in_kernel_) {
        awaited_ = passes_in_kernel_;
    }
    return awaited_ > 0 && --awaited_ > 0;
}

void Unroller::examine() {
    std::int64_t largest = 0;
    for (const Symbol* symbol : *loop_.inputs) {
        const Array* array = frame_.deferred_array(*symbol);
        largest = std::max(largest, array != nullptr ? array->size() : 0);
    }
    // A pass that computes something at once, as `rand` does, is not unrolled: such results would
    // stay in memory until the kernel for all the passes had run.
    const bool is_all_deferred = commands_ == stats().commands;
    const std::size_t nodes = largest > 0 && is_all_deferred ? run_.batch.elementwise_nodes() : 0;
    if (nodes > 0 && !is_small(current_device(), largest) &&
        (nodes <= most_quickly_walked_nodes || !is_modest(current_device(), largest))) {
        passes_in_kernel_ =
            std::clamp<std::size_t>(most_nodes_in_kernel / nodes, 1, most_passes_in_kernel);
    }
    run_.batch.flush(at_block_end);
}

}  // namespace pinion
