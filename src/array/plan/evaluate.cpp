// Computing deferred arrays: from a graph to its plan, and running that.

#include <unordered_map>

#include "array/core/placement.hpp"
#include "array/graph/batch.hpp"
#include "array/graph/numbers.hpp"
#include "array/host/run.hpp"
#include "array/plan/recorder.hpp"
#include "array/plan/walk.hpp"
#include "runtime/current_device.hpp"
#include "runtime/settings.hpp"

namespace pinion {
namespace {

Ref<Plan> make_plan(const Graph& graph, Device& device) {
    return with_fitting_groups([&] { return make_ref<Plan>(graph, device); });
}

// A loop whose slices move makes a new graph in each pass, so the cache cannot keep them all. It
// keeps the plans that have been used since it last filled up, and those of the time before.
class PlanCache final : public Counted {
public:
    Ref<Plan> plan_for(const Graph& graph, Device& device) {
        Graph::Key key = graph.key();
        key.push_back(settings().disabled);
        if (const auto found = recent_.find(key); found != recent_.end()) {
            return found->second;
        }
        const auto found = older_.find(key);
        Ref<Plan> plan = found != older_.end() ? found->second : make_plan(graph, device);
        if (recent_.size() == most_recent_plans) {
            older_ = std::exchange(recent_, {});
        }
        return recent_.emplace(std::move(key), std::move(plan)).first->second;
    }

private:
    static constexpr std::size_t most_recent_plans = 256;

    struct Hash {
        std::size_t operator()(const Graph::Key& key) const {
            return std::hash<std::string_view>()(
                {reinterpret_cast<const char*>(key.data()), key.size() * sizeof(key[0])});
        }
    };

    std::unordered_map<Graph::Key, Ref<Plan>, Hash> recent_;
    std::unordered_map<Graph::Key, Ref<Plan>, Hash> older_;
};

void evaluate_on(Device& device, const Graph& graph) {
    const Ref<Plan> plan = is_enabled(Mechanism::cache)
                               ? device.attachment<PlanCache>().plan_for(graph, device)
                               : make_plan(graph, device);
    Plan::Slots slots = plan->slots_for(graph);
    const WalkStep step(graph);
    Recorder::run(plan, device, slots, Plan::Memory::reused);
    step.finish();
}

}  // namespace

void evaluate(std::span<const Array> arrays) {
    const Graph graph(arrays);
    if (graph.size() == 0) {
        return;
    }
    // A write copies its array if something else holds that. The holder may be an earlier statement
    // that waits in the batch to read it, so computing the batch as well may save the copy.
    if (Batch* batch = Batch::active();
        batch != nullptr && !batch->empty() && graph.copies_to_write()) {
        std::vector<Array> all = batch->take();
        all.insert(all.end(), arrays.begin(), arrays.end());
        evaluate(all);
        return;
    }
    // The current device may have changed since the work was deferred.
    Device* device = find_current_device();
    if (device != nullptr && (device->info().has_float64 || !graph.uses_float64())) {
        evaluate_on(*device, graph);
        return;
    }
    for (const Array& array : arrays) {
        compute_on_host(array.storage());
    }
}

// The host finishes a number itself if that needs at most two elements from the device. Each takes
// a transfer, and a third would take longer than a launch.
void evaluate_for_host(const Array& array) {
    constexpr std::size_t most_sources = 2;
    const std::optional<std::vector<Array>> sources = sources_of_number(array);
    if (sources && sources->size() <= most_sources) {
        evaluate(*sources);
        compute_on_host(array.storage());
    } else {
        evaluate(array);
    }
}

}  // namespace pinion
