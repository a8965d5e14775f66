#include "array/plan/plan.hpp"

#include <algorithm>

#include "array/device/fold.hpp"
#include "array/device/map.hpp"
#include "array/plan/roles.hpp"
#include "array/plan/schedule.hpp"
#include "base/scope_exit.hpp"

namespace pinion {
namespace {

constexpr std::string_view in_parts = "a long reduction is finished by a second kernel";

// The program that folds the parts of each total, given the stores that wrote those parts.
Program fold_of_parts(const Program& first, std::int64_t parts, const std::vector<Stream>& totals) {
    const std::int64_t rows = first.rows();
    Program program{.shape = {parts, rows}, .folded = {0}};
    auto total = totals.begin();
    for (const Step& store : first.steps) {
        if (store.form != Step::Form::store_row) {
            continue;
        }
        const Step& fold = first.steps[store.operands[0]];
        const StepId part =
            program.add({Step::Form::load, fold.type, first.streams[store.source].vertex,
                         Layout::row_major(program.shape), parts * rows});
        program.add({Step::Form::store_row, fold.type, total++->vertex, program.row_layout(), rows},
                    program.add_fold(*fold.operation, first.constants[fold.source].value, part));
    }
    return program;
}

// Turns scheduled kernels into tasks, and decides where their results go.
class Planner {
public:
    Planner(const Graph& graph, Device& device)
        : graph_(graph), device_(device), last_uses_(graph.size(), unused) {}

    std::vector<Plan::Task> plan() {
        std::vector<ScheduledKernel> kernels = schedule(graph_, device_);
        last_readers_.assign(graph_.size(), nullptr);
        for (const ScheduledKernel& kernel : kernels) {
            kernel.program.for_each_input([&](VertexId id) { last_readers_[id] = & kernel; });
            for (const Result& result : kernel.results) {
                if (result.base != no_vertex) {
                    last_readers_[result.base] = & kernel;
                }
            }
        }
        for (ScheduledKernel& kernel : kernels) {
            std::vector<Plan::Output> outputs = outputs_of(kernel);
            add_tasks(std::move(kernel.program), std::move(outputs), kernel);
        }
        for (VertexId id = 0; id < last_uses_.size(); ++id) {
            if (is_used(id) && (id >= graph_.size() || graph_[id].is_expendable())) {
                tasks_[last_uses_[id]].finished.push_back(id);
            }
        }
        return std::move(tasks_);
    }

    std::size_t slot_count() const { return last_uses_.size(); }
    bool is_used(VertexId id) const { return last_uses_[id] != unused; }

private:
    static constexpr std::size_t unused = ~std::size_t{0};

    // Patches choose first, since one that cannot have its base must copy it.
    std::vector<Plan::Output> outputs_of(const ScheduledKernel& kernel) {
        std::vector<Plan::Output> outputs;
        for (const Result& result : kernel.results) {
            const Storage& storage = *graph_[result.vertex].storage;
            const bool takes_base = result.base != no_vertex && take_base(kernel, result);
            outputs.push_back({result.vertex, storage.type(), storage.count(), result.base,
                               takes_base ? result.base : no_vertex});
        }
        for (std::size_t i = 0; i < outputs.size(); ++i) {
            if (kernel.results[i].base == no_vertex && !kernel.results[i].is_per_row) {
                outputs[i].donor = take_operand(kernel, kernel.results[i]);
            }
        }
        return outputs;
    }

    bool is_free_after(const ScheduledKernel& kernel, VertexId id) const {
        return graph_[id].is_expendable() && last_readers_[id] == & kernel;
    }

    bool take_base(const ScheduledKernel& kernel, const Result& patch) {
        const bool takes = graph_[patch.vertex].node->takes_base ||
                           (is_free_after(kernel, patch.base) &&
                            !reads_what_it_writes(graph_, kernel.program, patch));
        if (takes) {
            last_readers_[patch.base] = nullptr;
        }
        return takes;
    }

    // An operand that nothing needs afterwards, and whose elements are each read only by the
    // work-item that writes their place in the result. So `a = a + 1` takes no second buffer.
    VertexId take_operand(const ScheduledKernel& kernel, const Result& result) {
        const Storage& storage = *graph_[result.vertex].storage;
        for (const Stream& stream : kernel.program.streams) {
            if (storage.bytes() < least_reused_bytes || stream.use != Step::Form::load ||
                stream.type != storage.type() || stream.limit != storage.count() ||
                !stream.layout.same_as(result.layout) || !is_free_after(kernel, stream.vertex)) {
                continue;
            }
            std::size_t uses = 0;
            kernel.program.for_each_input(
                [&](VertexId id) { uses += id == stream.vertex ? 1 : 0; });
            if (uses == 1) {
                last_readers_[stream.vertex] = nullptr;
                return stream.vertex;
            }
        }
        return no_vertex;
    }

    void add_tasks(Program program, std::vector<Plan::Output> outputs,
                   const ScheduledKernel& kernel) {
        if (program.folded.empty()) {
            add_task(launch_map(device_, std::move(program)), std::move(outputs), kernel.reason);
            return;
        }
        Folding folding(device_, program);
        if (kernel.needs_whole_rows) {
            folding.keep_rows_whole();
        }
        if (folding.parts() == 1 || program.count(Step::Form::store_row) == 0) {
            add_task(folding.launch(device_), std::move(outputs), kernel.reason);
            return;
        }
        // The totals go to arrays of parts instead.
        std::vector<Stream> totals;
        std::vector<Plan::Output> final_outputs;
        for (Stream& stream : program.streams) {
            if (stream.use == Step::Form::store_row) {
                totals.push_back(stream);
                Plan::Output& output =
                    *std::ranges::find(outputs, stream.vertex, &Plan::Output::vertex);
                final_outputs.push_back(output);
                output.vertex = stream.vertex = static_cast<VertexId>(last_uses_.size());
                output.count = stream.limit *= folding.parts();
                last_uses_.push_back(unused);
            }
        }
        add_task(folding.launch(device_), std::move(outputs), in_parts);
        add_tasks(fold_of_parts(program, folding.parts(), totals), std::move(final_outputs),
                  kernel);
    }

    void add_task(Launch launch, std::vector<Plan::Output> outputs, std::string_view reason) {
        for (const Binding& binding : launch.bindings()) {
            last_uses_[binding.vertex] = tasks_.size();
        }
        for (const Plan::Output& output : outputs) {
            if (output.base != no_vertex) {
                last_uses_[output.base] = tasks_.size();
            }
        }
        tasks_.push_back({std::move(launch), std::move(outputs), {}, reason});
    }

    const Graph& graph_;
    Device& device_;
    std::vector<Plan::Task> tasks_;
    /// The last kernel that reads each vertex, until some result has taken its memory.
    std::vector<const ScheduledKernel*> last_readers_;
    /// The last task that reads or writes each slot.
    std::vector<std::size_t> last_uses_;
};

// A write to part of a larger array must be in place, where a replay would copy the rest.
bool needs_own_memory(const Vertex& vertex, const Device& device) {
    const Node* node = vertex.node;
    return node != nullptr && node->form == Node::Form::patch &&
           (node->takes_base || (!is_small(device, node->shape.product()) &&
                                 2 * node->place.size() < node->shape.product()));
}

Block new_memory(const Plan::Output& output, Device& device, const Plan::Slots& slots) {
    const std::size_t bytes = static_cast<std::size_t>(output.count) * size_of(output.type);
    Block block = device.allocate(bytes);
    if (output.base != no_vertex) {
        device.copy(slots[output.base]->buffer(device, Access::read), 0, block.buffer(), 0, bytes);
    }
    return block;
}

}  // namespace

Plan::Plan(const Graph& graph, Device& device) {
    Planner planner(graph, device);
    tasks_ = planner.plan();
    slot_count_ = planner.slot_count();
    for (VertexId id = 0; id < graph.size(); ++id) {
        const Vertex& vertex = graph[id];
        if (planner.is_used(id)) {
            used_.push_back(id);
            if (vertex.node == nullptr) {
                inputs_.push_back(id);
            } else if (!vertex.is_expendable()) {
                outputs_.push_back(id);
            }
        }
        is_repeatable_ = is_repeatable_ && is_modest(device, vertex.storage->count()) &&
                         !needs_own_memory(vertex, device);
    }
}

Plan::Slots Plan::slots_for(const Graph& graph) const {
    Slots slots(slot_count_);
    for (const VertexId id : used_) {
        slots[id] = Ref<Storage>(graph[id].storage);
    }
    return slots;
}

void Plan::run(Device& device, Slots& slots, Memory memory) {
    for (Task& task : tasks_) {
        const Reason reason(task.reason);
        run(task, device, slots, memory);
        for (const VertexId id : task.finished) {
            slots[id] = {};
        }
    }
}

// Nothing changes until the kernel is queued.
void Plan::run(Task& task, Device& device, Slots& slots, Memory memory) {
    const ScopeExit free_blocks([&] { blocks_.clear(); });
    for (const Binding& binding : task.launch.bindings()) {
        Storage* storage = slots[binding.vertex].get();
        const auto bytes = static_cast<std::size_t>(binding.value);
        if (binding.kind == Binding::Kind::input) {
            task.launch.bind(binding, {storage->buffer(device, Access::read), bytes});
        } else if (binding.kind == Binding::Kind::constant) {
            const std::size_t size = size_of(storage->type());
            task.launch.bind(binding,
                             KernelArg::bytes(storage->host(Access::read) + bytes * size, size));
        } else {
            const Output& output = task.outputs[blocks_.size()];
            const bool takes_over = output.donor != no_vertex && memory == Memory::reused;
            blocks_.push_back(takes_over ? Block() : new_memory(output, device, slots));
            cl_mem buffer = takes_over ? slots[output.donor]->buffer(device, Access::read)
                                       : blocks_.back().buffer();
            task.launch.bind(binding, {buffer, bytes});
        }
    }
    task.launch.run(device);
    for (std::size_t i = 0; i < task.outputs.size(); ++i) {
        const Output& output = task.outputs[i];
        Ref<Storage>& storage = slots[output.vertex];
        if (!storage) {
            storage = make_ref<Storage>(output.type, output.count);
        }
        storage->resolve(device,
                         blocks_[i] ? std::move(blocks_[i]) : slots[output.donor]->surrender());
    }
}

}  // namespace pinion
