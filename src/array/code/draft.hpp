#pragma once

// Translating vertices of a graph into the steps of one kernel.

#include <functional>
#include <string_view>

#include "array/code/program.hpp"
#include "array/core/index_map.hpp"

namespace pinion {

/// How a kernel gets the elements of a deferred vertex.
enum class Supply : std::uint8_t {
    /// An earlier kernel has stored them.
    memory,
    /// It computes them wherever it needs them.
    computed,
    /// Only where it stores them itself, if it does.
    in_step,
};

/// A vertex that a kernel could store.
struct Result {
    VertexId vertex;
    StepId step;
    /// Where each element of the kernel's shape goes.
    Layout layout;
    bool is_per_row = false;
    /// For a patch of which only the piece is written, the vertex that has the other elements.
    VertexId base = no_vertex;
};

/// Why a vertex could not be added: another must be stored first.
struct Obstacle {
    VertexId vertex;
    std::string_view reason;
};

/// A kernel in the making. Views are pushed down to the arrays that are loaded, so that all that
/// lies between stays in registers.
class Draft {
public:
    using SupplyOf = std::function<Supply(VertexId)>;

    Draft(const Graph& graph, const Shape& shape);

    /// It has no stores yet.
    const Program& program() const { return program_; }
    const std::vector<Result>& results() const { return results_; }

    /// Each of these adds a result, or else an obstacle leaves the draft in need of `undo`. The
    /// vertex has an element for each of the kernel's, or for each of its rows.
    std::optional<Obstacle> add_elements(VertexId vertex, bool is_per_row, const SupplyOf& supply);
    /// The patch's piece has the kernel's shape.
    std::optional<Obstacle> add_piece(VertexId patch, const SupplyOf& supply);
    /// `operand` is the reduction's own, as a view of the kernel's shape.
    std::optional<Obstacle> add_reduction(VertexId vertex, const Layout& operand, const Axes& axes,
                                          const SupplyOf& supply);

    /// Takes back the last of those calls.
    void undo();

    /// The program, with stores of those results that `is_needed`.
    Program finish(const std::function<bool(VertexId)>& is_needed) const;

private:
    /// A vertex's elements as the kernel reaches them: by `map` into the shape of `view`.
    struct Reading {
        VertexId vertex;
        Layout view;
        IndexMap map;
    };

    struct Known {
        Reading reading;
        StepId step;
    };

    /// The sizes of the lists, for `undo`.
    struct Sizes {
        std::size_t steps, streams, constants, tables, known, results, folded;
    };

    void begin(VertexId root, const SupplyOf& supply);
    std::optional<Obstacle> end(const Result& result);

    StepId read(const Array& operand, const Layout& view, const IndexMap& map);
    StepId compute(Reading reading);
    StepId read_operand(const Node& node, const Array& operand, const Reading& reading);
    StepId compute_call(const Node& node, const Reading& reading);
    StepId compute_elementwise(const Node& node, const Reading& reading);
    StepId compute_patch(const Node& node, const Reading& reading);
    StepId add_once(const Step& step);
    StepId add_once(const Stream& stream, StepId operand = no_step);
    StepId add_constant(const Array& operand);
    StepId stop(VertexId vertex, std::string_view reason);
    StepId stop_if_full(VertexId vertex, StepId step);
    std::size_t weight() const;
    bool is_full() const;

    const Graph* graph_;
    Program program_;
    std::vector<Result> results_;
    std::vector<Known> known_;

    // These last for one call.
    Sizes before_{};
    const SupplyOf* supply_ = nullptr;
    VertexId root_ = no_vertex;
    std::optional<Obstacle> obstacle_;
    /// The vertex that has added most, which is the best to store if the kernel fills up.
    VertexId heaviest_ = no_vertex;
    std::size_t heaviest_weight_ = 0;
};

}  // namespace pinion
