#include "array/plan/roles.hpp"

#include <algorithm>
#include <limits>

#include "array/core/placement.hpp"
#include "array/device/fold.hpp"
#include "array/graph/numbers.hpp"
#include "array/machine/element_function.hpp"
#include "runtime/settings.hpp"

namespace pinion {
namespace {

// Costs are in simple steps for one element, such as a load or a sum.
constexpr double costly_operation = 8;
constexpr double usual_kernel = 16;
// A formula this cheap costs less to compute again than to load.
constexpr double cheap_formula = 8;
// Computing more than this again makes kernels that are slow to build, however small their arrays.
constexpr double most_repeated_cost = 96;

// On a CPU, a formula that costs more than this is slower than storing it and loading it again.
constexpr double store_on_cpu = 12;

double cost_of_launch(const Device& device) {
    constexpr double for_each_gpu_unit = 1 << 16;
    constexpr double on_cpu = 1 << 18;
    return device.is_cpu() ? on_cpu
                           : for_each_gpu_unit * static_cast<double>(device.info().compute_units);
}

double cost_of_call(const routine::FusedFunction& function) {
    return function.has_loops() ? 2 * most_repeated_cost
                                : static_cast<double>(function.routine().body.size());
}

// What is known of a vertex from the operands that view it, and from its own.
struct Facts {
    /// The elements that are read through views that repeat some or leave some out.
    double scattered_reads = 0;
    bool is_read_whole = false;
    VertexId last_reader = 0;

    /// Of one element, with all that is computed on its way.
    double cost = 1;
    bool reads_memory = true;
    /// Whether it is a row's total or follows from totals alone, in a kernel that can go on with
    /// it.
    bool is_of_row = false;
    /// The most reductions in a row that it waits for. Work of different rounds needs a pass each.
    int round = 0;
    /// The rounds of the results that it goes into.
    int first_use = std::numeric_limits<int>::max();
    int last_use = 0;
    bool has_reader_in_one_round = false;
};

class RoleChooser {
public:
    RoleChooser(const Graph& graph, const Device& device)
        : graph_(graph), device_(device), facts_(graph.size()), roles_(graph.size()) {}

    std::vector<Role> choose() {
        for (VertexId id = 0; id < graph_.size(); ++id) {
            if (graph_[id].node != nullptr) {
                note_reads(id, *graph_[id].node);
            }
        }
        note_uses();
        for (VertexId id = 0; id < graph_.size(); ++id) {
            if (graph_[id].node != nullptr) {
                decide(id, *graph_[id].node);
            }
        }
        store_before_writes();
        return std::move(roles_);
    }

private:
    void note_reads(VertexId id, const Node& node) {
        for (const Array& operand : node.operands) {
            Facts& facts = facts_[Graph::id_of(operand)];
            facts.last_reader = id;
            const Node* below = operand.storage().node();
            const bool is_total = below != nullptr && below->form == Node::Form::reduce;
            facts_[id].round = std::max(facts_[id].round, facts.round + (is_total ? 1 : 0));
            if (covers_storage(operand)) {
                facts.is_read_whole = true;
            } else {
                facts.scattered_reads += static_cast<double>(operand.size());
            }
        }
        if (node.form == Node::Form::gather) {
            store(node.operands[1], "a later step looks elements up in its result");
        } else if (node.form == Node::Form::patch && !node.is_box) {
            store(node.operands[0], overwrites_its_operand);
        }
    }

    void note_uses() {
        for (VertexId id = graph_.size(); id-- > 0 && graph_[id].node != nullptr;) {
            Facts& facts = facts_[id];
            if (graph_[id].is_output || graph_[id].node->form == Node::Form::reduce) {
                facts.first_use = facts.last_use = facts.round;
            }
            for (const Array& operand : graph_[id].node->operands) {
                Facts& below = facts_[Graph::id_of(operand)];
                below.first_use = std::min(below.first_use, facts.first_use);
                below.last_use = std::max(below.last_use, facts.last_use);
                below.has_reader_in_one_round |= facts.first_use == facts.last_use;
            }
        }
    }

    // Whether a CPU should keep it from the pass that first computes it, as it should `e` in
    // `std(e)`. An array that is larger than its sources is never stored for that.
    bool is_worth_keeping(VertexId id, const Node& node) const {
        const Facts& facts = facts_[id];
        return device_.is_cpu() && facts.cost > store_on_cpu && facts.first_use < facts.last_use &&
               facts.has_reader_in_one_round && node.shape.product() <= node.largest_source;
    }

    void store(const Array& operand, std::string_view reason) {
        if (operand.is_deferred()) {
            roles_[Graph::id_of(operand)].store(reason);
        }
    }

    void decide(VertexId id, const Node& node) {
        Role& role = roles_[id];
        Facts& facts = facts_[id];
        role.is_result = role.is_result || graph_[id].is_output;
        if (node.form == Node::Form::reduce) {
            role.store("a reduction closes the kernel");
            facts.is_of_row = folds_short_rows(node);
            return;
        }
        add_up_cost(facts, node);
        if (node.form == Node::Form::patch && suits_writing_in_place(id, node)) {
            role.store(writes_into_array);
            role.writes_in_place = true;
        } else if (!is_enabled(Mechanism::fusion) && node.form != Node::Form::position) {
            role.store("fusion is disabled");
        } else if (!is_worth_repeating(id)) {
            role.store("a later step reads its result sliced or stretched");
        } else if (is_worth_keeping(id, node)) {
            role.is_result = true;
            facts.cost = 1;
        }
        if (!role.ends_kernel.empty()) {
            facts.cost = 1;
            facts.reads_memory = true;
        }
    }

    bool folds_short_rows(const Node& node) const {
        const Array& operand = node.operands[0];
        const bool folds_last_axes =
            static_cast<std::size_t>(node.axes[0]) + node.axes.size() == operand.rank();
        return folds_last_axes && is_enabled(Mechanism::rows) &&
               suits_one_team(device_, operand.size() / node.shape.product());
    }

    void add_up_cost(Facts& facts, const Node& node) const {
        const bool is_costly =
            node.operation != nullptr && !rounds_alike(*node.operation, node.operands[0].type());
        facts.cost = node.function != nullptr ? cost_of_call(*node.function)
                     : is_costly              ? costly_operation
                                              : 1;
        facts.reads_memory = node.form == Node::Form::gather;
        bool reads_totals = false;
        bool reads_others = node.form == Node::Form::gather || node.form == Node::Form::patch;
        for (const Array& operand : node.operands) {
            if (is_constant(operand)) {
                continue;
            }
            const Facts& below = facts_[Graph::id_of(operand)];
            // Only the elements of a piece pay for it.
            const double share = std::min(1.0, static_cast<double>(operand.size()) /
                                                   static_cast<double>(node.shape.product()));
            facts.cost += below.cost * share;
            facts.reads_memory = facts.reads_memory || below.reads_memory;
            (below.is_of_row && covers_storage(operand) ? reads_totals : reads_others) = true;
        }
        facts.is_of_row = reads_totals && !reads_others;
    }

    // Whether computing it in each of its readers costs less than a kernel of its own.
    bool is_worth_repeating(VertexId id) const {
        const Facts& facts = facts_[id];
        const Vertex& vertex = graph_[id];
        if (facts.scattered_reads == 0 || (!facts.reads_memory && facts.cost <= cheap_formula) ||
            (facts.is_of_row && facts.cost <= most_repeated_cost)) {
            return true;
        }
        const auto size = static_cast<double>(vertex.storage->count());
        const bool is_computed_anyway = facts.is_read_whole || vertex.is_output;
        const double repeats = facts.scattered_reads - (is_computed_anyway ? 0 : size);
        const bool beats_launch =
            repeats * facts.cost <= cost_of_launch(device_) && facts.cost <= most_repeated_cost;
        return !vertex.is_held && (repeats <= size / 4 || beats_launch);
    }

    // A patch that is not written in place is computed over its whole array, as a choice between
    // the piece and the base. That suits a small array, since other work can then share the kernel.
    bool suits_writing_in_place(VertexId id, const Node& patch) const {
        if (!patch.is_box) {
            return true;
        }
        const Array& base = patch.operands[0];
        const VertexId below = Graph::id_of(base);
        const bool is_in_memory = !base.is_deferred() || roles_[below].is_result;
        return is_in_memory && is_whole(base) && graph_[below].is_expendable() &&
               facts_[below].last_reader == id && !is_small(device_, base.size());
    }

    // What reads a part of an array must not be left for a kernel that comes after a write to it.
    void store_before_writes() {
        const auto writes = [](const Role& role) { return role.writes_in_place; };
        if (std::none_of(roles_.begin(), roles_.end(), writes)) {
            return;
        }
        std::vector<VertexId> needed_until(graph_.size(), 0);
        for (VertexId id = graph_.size(); id-- > 0 && graph_[id].node != nullptr;) {
            const std::vector<Array>& operands = graph_[id].node->operands;
            const auto is_overwritten_meanwhile = [&](const Array& operand) {
                const VertexId writer = facts_[Graph::id_of(operand)].last_reader;
                return writer > id && writer < needed_until[id] && roles_[writer].writes_in_place &&
                       &graph_[writer].node->operands[0].storage() == &operand.storage() &&
                       graph_[id].storage->count() <= operand.storage().count();
            };
            if (std::any_of(operands.begin(), operands.end(), is_overwritten_meanwhile)) {
                roles_[id].store(overwrites_its_operand);
            }
            for (const Array& operand : operands) {
                VertexId& until = needed_until[Graph::id_of(operand)];
                until = std::max(until, roles_[id].is_result ? id : needed_until[id]);
            }
        }
    }

    const Graph& graph_;
    const Device& device_;
    std::vector<Facts> facts_;
    std::vector<Role> roles_;
};

}  // namespace

std::vector<Role> choose_roles(const Graph& graph, const Device& device) {
    return RoleChooser(graph, device).choose();
}

bool is_small(const Device& device, std::int64_t elements) {
    return static_cast<double>(elements) * usual_kernel <= cost_of_launch(device);
}

bool is_modest(const Device& device, std::int64_t elements) {
    constexpr std::int64_t launches = 4;
    return is_small(device, elements / launches);
}

}  // namespace pinion
