#include "array/plan/schedule.hpp"

#include <algorithm>
#include <deque>

#include "array/device/fold.hpp"
#include "array/plan/roles.hpp"
#include "base/error.hpp"
#include "runtime/settings.hpp"

namespace pinion {
namespace {

// Looking further back for a kernel to join would make scheduling quadratic.
constexpr std::size_t most_candidates = 8;

constexpr std::size_t no_kernel = ~std::size_t{0};

bool goes_on_from_totals(const Draft& draft) {
    const Program& program = draft.program();
    const auto does = [&](const Result& result) {
        const Step& step = program.steps[result.step];
        return step.phase > 0 || result.is_per_row != (step.form == Step::Form::fold);
    };
    return std::any_of(draft.results().begin(), draft.results().end(), does) ||
           std::ranges::count(draft.results(), true, &Result::is_per_row) !=
               static_cast<std::ptrdiff_t>(program.count(Step::Form::fold));
}

// Places the results one by one, in the order of the script. Each joins the first kernel that it
// can, or else starts a new one.
class Scheduler {
public:
    Scheduler(const Graph& graph, const Device& device)
        : graph_(graph),
          device_(device),
          roles_(choose_roles(graph, device)),
          kernel_of_(graph.size(), no_kernel),
          earliest_(graph.size(), 0) {}

    std::vector<ScheduledKernel> run() {
        for (VertexId id = 0; id < graph_.size(); ++id) {
            if (const Node* node = graph_[id].node) {
                for (const Array& operand : node->operands) {
                    earliest_[id] = std::max(earliest_[id], earliest_[Graph::id_of(operand)]);
                }
                if (roles_[id].is_result) {
                    place(id);
                }
            }
        }
        return finish();
    }

private:
    void place(VertexId id) {
        while (!join_some_kernel(id)) {
            Draft draft(graph_, shape_for(id));
            std::optional<Obstacle> obstacle = add(draft, drafts_.size(), id);
            if (!obstacle && has_hazard(draft)) {
                if (stop_writing_in_place(id)) {
                    continue;
                }
                obstacle = piece_to_store(id);
            }
            if (!obstacle) {
                drafts_.push_back(std::move(draft));
                earliest_[id] = kernel_of_[id] = drafts_.size() - 1;
                return;
            }
            if (obstacle->vertex == id || kernel_of_[obstacle->vertex] != no_kernel) {
                throw Error({"INTERNAL"}, "no kernel can compute an array: {}", obstacle->reason);
            }
            roles_[obstacle->vertex].store(obstacle->reason);
            place(obstacle->vertex);
        }
    }

    bool join_some_kernel(VertexId id) {
        if (!is_enabled(Mechanism::fusion)) {
            return false;
        }
        const std::size_t oldest = drafts_.size() - std::min(drafts_.size(), most_candidates);
        for (std::size_t kernel = std::max(earliest_[id], oldest); kernel < drafts_.size();
             ++kernel) {
            Draft& draft = drafts_[kernel];
            if (!has_shape_for(draft.program(), id)) {
                continue;
            }
            if (!add(draft, kernel, id) && !has_hazard(draft) && can_run(draft)) {
                earliest_[id] = kernel_of_[id] = kernel;
                return true;
            }
            draft.undo();
        }
        return false;
    }

    // The shape that a kernel for this result alone walks.
    const Shape& shape_for(VertexId id) const {
        const Node& node = *graph_[id].node;
        if (node.form == Node::Form::reduce) {
            return node.operands[0].shape();
        }
        return roles_[id].writes_in_place ? node.place.shape : node.shape;
    }

    // Where all the axes are folded, only the number of elements matters.
    bool has_shape_for(const Program& program, VertexId id) const {
        const Node& node = *graph_[id].node;
        const Shape& shape = shape_for(id);
        const bool folds_all = program.folded.size() == program.shape.size();
        if (node.form == Node::Form::reduce && node.axes.size() == shape.size()) {
            return (program.folded.empty() || folds_all) &&
                   shape.product() == program.shape.product() &&
                   node.operands[0].layout().reshaped(program.shape);
        }
        if (node.form == Node::Form::reduce) {
            return (program.folded.empty() || program.folded == node.axes) &&
                   shape == program.shape;
        }
        return shape == program.shape ||
               (!roles_[id].writes_in_place &&
                (is_per_row(program, id) ||
                 (folds_all && shape.product() == program.shape.product())));
    }

    bool is_per_row(const Program& program, VertexId id) const {
        return !program.folded.empty() && graph_[id].storage->count() == program.rows();
    }

    std::optional<Obstacle> add(Draft& draft, std::size_t kernel, VertexId id) const {
        const Draft::SupplyOf supply = [&](VertexId operand) {
            if (kernel_of_[operand] < kernel) {
                return Supply::memory;
            }
            const Role& role = roles_[operand];
            const bool is_free_here = kernel_of_[operand] == kernel && role.ends_kernel.empty();
            return !role.is_result || is_free_here ? Supply::computed : Supply::in_step;
        };
        const Node& node = *graph_[id].node;
        const Shape& shape = draft.program().shape;
        if (node.form == Node::Form::reduce) {
            const Layout& operand = node.operands[0].layout();
            return node.axes.size() == operand.rank()
                       ? draft.add_reduction(id, *operand.reshaped(shape), all_axes(shape.size()),
                                             supply)
                       : draft.add_reduction(id, operand, node.axes, supply);
        }
        return roles_[id].writes_in_place
                   ? draft.add_piece(id, supply)
                   : draft.add_elements(id, is_per_row(draft.program(), id), supply);
    }

    bool can_run(const Draft& draft) const {
        if (draft.program().folded.empty() || !goes_on_from_totals(draft)) {
            return true;
        }
        const Program program = draft.finish([](VertexId /*vertex*/) { return true; });
        return is_enabled(Mechanism::rows) && program.phases() <= most_phases &&
               Folding(device_, program).can_keep_rows_whole();
    }

    // Such a kernel would still be right, but only after a copy of the base.
    bool has_hazard(const Draft& draft) const {
        return std::any_of(draft.results().begin(), draft.results().end(), [&](const Result& one) {
            return one.base != no_vertex && graph_[one.base].is_expendable() &&
                   reads_what_it_writes(graph_, draft.program(), one);
        });
    }

    // A piece that is most of its array, as in a stencil, goes to new memory along with the rest.
    bool stop_writing_in_place(VertexId id) {
        const Node& patch = *graph_[id].node;
        const bool is_most = patch.is_box && 2 * patch.place.size() >= patch.shape.product();
        roles_[id].writes_in_place = !is_most;
        return is_most;
    }

    std::optional<Obstacle> piece_to_store(VertexId id) const {
        const VertexId piece = Graph::id_of(graph_[id].node->operands[1]);
        if (graph_[piece].node == nullptr || roles_[piece].is_result) {
            return std::nullopt;
        }
        return Obstacle{piece, overwrites_its_operand};
    }

    // A result that only its own kernel reads need not be stored after all.
    std::vector<ScheduledKernel> finish() const {
        std::vector<bool> is_read(graph_.size());
        const auto is_needed = [&](VertexId id) {
            return is_read[id] || !graph_[id].is_expendable();
        };
        std::vector<ScheduledKernel> kernels;
        for (std::size_t place = drafts_.size(); place-- > 0;) {
            const Draft& draft = drafts_[place];
            ScheduledKernel kernel{draft.finish(is_needed)};
            kernel.needs_whole_rows = goes_on_from_totals(draft);
            for (const Result& result : draft.results()) {
                if (is_needed(result.vertex)) {
                    kernel.results.push_back(result);
                }
                if (is_read[result.vertex] || result.base != no_vertex) {
                    const std::string_view reason = roles_[result.vertex].ends_kernel;
                    kernel.reason = reason.empty() ? "a later step has another shape" : reason;
                }
            }
            if (!kernel.results.empty()) {
                mark_reads(kernel, is_read);
                kernels.push_back(std::move(kernel));
            }
        }
        std::reverse(kernels.begin(), kernels.end());
        return kernels;
    }

    static void mark_reads(const ScheduledKernel& kernel, std::vector<bool>& is_read) {
        kernel.program.for_each_input([&](VertexId id) { is_read[id] = true; });
        for (const Result& result : kernel.results) {
            if (result.base != no_vertex) {
                is_read[result.base] = true;
            }
        }
    }

    const Graph& graph_;
    const Device& device_;
    std::vector<Role> roles_;
    std::deque<Draft> drafts_;
    std::vector<std::size_t> kernel_of_;
    /// The last kernel with a result that each vertex is computed from.
    std::vector<std::size_t> earliest_;
};

}  // namespace

std::vector<ScheduledKernel> schedule(const Graph& graph, const Device& device) {
    return Scheduler(graph, device).run();
}

bool reads_what_it_writes(const Graph& graph, const Program& program, const Result& result) {
    const Shape& shape = graph[result.vertex].node->shape;
    const auto collides = [&](const Stream& stream) {
        return stream.use == Step::Form::load && stream.vertex == result.base &&
               !stream.layout.same_as(result.layout) &&
               may_overlap(stream.layout, result.layout, shape);
    };
    const auto is_base = [&](const Table& table) { return table.vertex == result.base; };
    return std::any_of(program.streams.begin(), program.streams.end(), collides) ||
           std::any_of(program.tables.begin(), program.tables.end(), is_base);
}

}  // namespace pinion
