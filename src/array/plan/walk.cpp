#include "array/plan/walk.hpp"

#include "runtime/activity.hpp"

namespace pinion {
namespace {

// One such launch among others, to add a total to a sum say, is no reason to wait.
constexpr std::size_t least_steps_in_walk = 2;

thread_local std::size_t steps_in_a_row = 0;
thread_local std::int64_t launches_after_step = 0;

bool computes_single_elements(const Graph& graph) {
    for (VertexId id = 0; id < graph.size(); ++id) {
        const Node* node = graph[id].node;
        if (node == nullptr) {
            continue;
        }
        const Shape& computed = node->form == Node::Form::patch ? node->place.shape : node->shape;
        if (node->form == Node::Form::reduce || node->takes_base || computed.product() > 1) {
            return false;
        }
    }
    return true;
}

}  // namespace

bool is_walking() {
    return steps_in_a_row >= least_steps_in_walk && launches_after_step == stats().launches;
}

WalkStep::WalkStep(const Graph& graph)
    : is_step_(computes_single_elements(graph)), launches_before_(stats().launches) {
    for (VertexId id = 0; is_step_ && id < graph.size(); ++id) {
        const Vertex& vertex = graph[id];
        const bool is_in_memory = vertex.node == nullptr || vertex.is_output;
        if ((is_in_memory && vertex.storage->count() == 1) ||
            (vertex.is_output && vertex.storage->is_visiting())) {
            needed_on_host_.emplace_back(vertex.storage);
        }
    }
}

void WalkStep::finish() const {
    if (!is_step_) {
        return;
    }
    steps_in_a_row = launches_before_ == launches_after_step ? steps_in_a_row + 1 : 1;
    launches_after_step = stats().launches;
    if (is_walking()) {
        for (const Ref<Storage>& storage : needed_on_host_) {
            storage->host(Access::read);
        }
    }
}

}  // namespace pinion
