#pragma once

#include <vector>

#include "array/device/launch.hpp"

namespace pinion {

/// The launches that compute a graph on a device, with the memory for each. It holds no array, so
/// it serves every graph that has the same key.
class Plan final : public Counted {
public:
    /// The storage of each vertex, and then of each array that only the plan knows.
    using Slots = std::vector<Ref<Storage>>;

    /// Launches nothing.
    Plan(const Graph& graph, Device& device);

    /// The storages that `run` needs of a graph.
    Slots slots_for(const Graph& graph) const;

    /// Whether results may take over memory where the graph allowed that, or get their own.
    enum class Memory : bool { reused, fresh };

    /// Queues the launches. Each ends the deferral of its results, or makes storage for those that
    /// have none, so a failure leaves the rest to compute later. Lets go of what is expendable.
    void run(Device& device, Slots& slots, Memory memory);

    std::size_t slot_count() const { return slot_count_; }
    /// The slots that it needs filled, and those that it leaves filled with results.
    const std::vector<VertexId>& inputs() const { return inputs_; }
    const std::vector<VertexId>& outputs() const { return outputs_; }
    /// Whether its arrays are modest, and it may run again in fresh memory.
    bool is_repeatable() const { return is_repeatable_; }

    struct Output {
        VertexId vertex;
        DType type;
        std::int64_t count;
        /// For a patch of which only the piece is written, the vertex with the other elements.
        VertexId base = no_vertex;
        /// The vertex whose memory it takes over.
        VertexId donor = no_vertex;
    };

    struct Task {
        Launch launch;
        std::vector<Output> outputs;
        /// The vertices that no later task needs.
        std::vector<VertexId> finished;
        /// Why its kernel ends, if the graph is the cause.
        std::string_view reason;
    };

    const std::vector<Task>& tasks() const { return tasks_; }

private:
    void run(Task& task, Device& device, Slots& slots, Memory memory);

    std::vector<Task> tasks_;
    /// The vertices that some task reads or writes.
    std::vector<VertexId> used_;
    std::vector<VertexId> inputs_;
    std::vector<VertexId> outputs_;
    std::size_t slot_count_;
    bool is_repeatable_ = true;
    /// New memory for the outputs of the task that is running.
    std::vector<Block> blocks_;
};

}  // namespace pinion
