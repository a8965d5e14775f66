#include "array/code/draft.hpp"

#include <algorithm>

namespace pinion {
namespace {

// Every device takes 1024 bytes of arguments, of which the traversal needs some. The limits on
// steps and totals keep builds quick and registers few.
constexpr std::size_t most_argument_bytes = 840;
constexpr std::size_t most_steps = 300;
constexpr std::size_t most_totals = 12;

// Storing a vertex that adds less than this does too little for a kernel that is full.
constexpr std::size_t least_weight_to_store = 24;

constexpr std::string_view too_large = "the expression is too large for one kernel";
constexpr std::string_view reshaped = "a later step reads its result reshaped";

// An upper bound. Streams with the same strides share them, and those of one array its buffer.
std::size_t argument_bytes(const Program& program, std::size_t stores) {
    constexpr std::size_t buffer = 8;
    const std::size_t index = program.is_long() ? 8 : 4;
    const std::size_t strides = program.shape.size() * index;
    std::size_t bytes =
        strides + stores * (buffer + index) + std::min<std::size_t>(stores, 3) * strides;
    for (auto stream = program.streams.begin(); stream != program.streams.end(); ++stream) {
        const auto walks_alike = [&](const Stream& other) {
            return other.layout.strides == stream->layout.strides;
        };
        const auto has_same_array = [&](const Stream& other) {
            return other.vertex == stream->vertex;
        };
        bytes += stream->use == Step::Form::inside ? 2 * index : index;
        bytes += std::none_of(program.streams.begin(), stream, walks_alike) ? strides : 0;
        bytes += std::none_of(program.streams.begin(), stream, has_same_array) ? buffer + index : 0;
    }
    for (const Constant& constant : program.constants) {
        bytes += std::max(size_of(constant.value.type()), index);
    }
    return bytes + program.tables.size() * 3 * buffer;
}

// The map from the indices of a patch to those of its piece, given the map the other way.
IndexMap into_piece(const IndexMap& place) {
    const std::size_t rank = place.origin.size();
    IndexMap map{Dims::filled(place.axes.size(), 0), Axes::filled(rank, 0), Dims::filled(rank, 0)};
    for (std::size_t axis = 0; axis < place.axes.size(); ++axis) {
        if (const std::int64_t step = place.steps[axis]; step != 0) {
            const auto along = static_cast<std::size_t>(place.axes[axis]);
            map.origin[axis] = -place.origin[along] * step;
            map.axes[along] = static_cast<std::int64_t>(axis);
            map.steps[along] = step;
        }
    }
    return map;
}

// A stream of how far each element of a patch lies past the start of the piece, along one axis.
Stream distance_into_box(const Node& patch, const IndexMap& place, std::size_t axis) {
    Layout distance{patch.shape, Strides::filled(patch.shape.size(), 0), -place.origin[axis]};
    distance.strides[axis] = 1;
    std::int64_t extent = 1;
    for (std::size_t from = 0; from < place.axes.size(); ++from) {
        if (place.steps[from] != 0 && place.axes[from] == static_cast<std::int64_t>(axis)) {
            extent = patch.place.shape[from];
            distance.offset += place.steps[from] < 0 ? extent - 1 : 0;
        }
    }
    return {Step::Form::inside, DType::boolean, no_vertex, distance, extent};
}

}  // namespace

Draft::Draft(const Graph& graph, const Shape& shape) : graph_(&graph), program_{shape} {
    constexpr std::size_t usual_steps = 24;
    program_.steps.reserve(usual_steps);
    program_.streams.reserve(usual_steps / 2);
    known_.reserve(usual_steps / 2);
}

std::optional<Obstacle> Draft::add_elements(VertexId vertex, bool is_per_row,
                                            const SupplyOf& supply) {
    begin(vertex, supply);
    const Layout layout = is_per_row ? program_.row_layout() : Layout::row_major(program_.shape);
    return end({vertex, compute({vertex, layout, IndexMap::identity(program_.shape)}), layout,
                is_per_row});
}

std::optional<Obstacle> Draft::add_piece(VertexId patch, const SupplyOf& supply) {
    begin(patch, supply);
    const Node& node = *(*graph_)[patch].node;
    const Array& piece = node.operands[1];
    const VertexId base = Graph::id_of(node.operands[0]);
    if ((*graph_)[base].node != nullptr && supply(base) != Supply::memory) {
        return Obstacle{base, "a later statement writes into its result"};
    }
    return end({patch, read(piece, piece.layout(), IndexMap::identity(program_.shape)), node.place,
                false, base});
}

std::optional<Obstacle> Draft::add_reduction(VertexId vertex, const Layout& operand,
                                             const Axes& axes, const SupplyOf& supply) {
    begin(vertex, supply);
    const Node& node = *(*graph_)[vertex].node;
    program_.folded = axes;
    StepId step = read(node.operands[0], operand, IndexMap::identity(program_.shape));
    if (step != no_step) {
        step = program_.add_fold(*node.operation, node.identity, step);
    }
    return end({vertex, step, program_.row_layout(), true});
}

void Draft::begin(VertexId root, const SupplyOf& supply) {
    before_ = {program_.steps.size(),  program_.streams.size(), program_.constants.size(),
               program_.tables.size(), known_.size(),           results_.size(),
               program_.folded.size()};
    supply_ = &supply;
    root_ = root;
    obstacle_.reset();
    heaviest_ = no_vertex;
    heaviest_weight_ = 0;
}

std::optional<Obstacle> Draft::end(const Result& result) {
    if (result.step != no_step) {
        results_.push_back(result);
        stop_if_full(root_, result.step);
    }
    return obstacle_;
}

void Draft::undo() {
    const auto truncate = [](auto& list, std::size_t size) {
        list.erase(list.begin() + static_cast<std::ptrdiff_t>(size), list.end());
    };
    truncate(program_.steps, before_.steps);
    truncate(program_.streams, before_.streams);
    truncate(program_.constants, before_.constants);
    truncate(program_.tables, before_.tables);
    truncate(known_, before_.known);
    truncate(results_, before_.results);
    if (before_.folded == 0) {
        program_.folded = {};
    }
}

Program Draft::finish(const std::function<bool(VertexId)>& is_needed) const {
    Program program = program_;
    for (const Result& result : results_) {
        if (is_needed(result.vertex)) {
            const Storage& storage = *(*graph_)[result.vertex].storage;
            program.add({result.is_per_row ? Step::Form::store_row : Step::Form::store,
                         storage.type(), result.vertex, result.layout, storage.count()},
                        result.step);
        }
    }
    return program;
}

StepId Draft::read(const Array& operand, const Layout& view, const IndexMap& map) {
    if (is_constant(operand)) {
        return add_constant(operand);
    }
    const VertexId vertex = Graph::id_of(operand);
    const Layout layout = map.pull_back(view, program_.shape);
    const Supply supply = operand.is_deferred() ? (*supply_)(vertex) : Supply::memory;
    if (supply == Supply::memory) {
        return add_once(
            Stream{Step::Form::load, operand.type(), vertex, layout, operand.storage().count()});
    }
    for (const Result& result : results_) {
        if (result.vertex == vertex && result.layout.same_as(layout)) {
            return result.step;
        }
    }
    return supply == Supply::computed ? compute({vertex, view, map}) : stop(vertex, reshaped);
}

StepId Draft::compute(Reading reading) {
    const Node& node = *(*graph_)[reading.vertex].node;
    if (node.form == Node::Form::position) {
        return add_once(Stream{Step::Form::position, DType::int64, no_vertex,
                               reading.map.pull_back(reading.view, program_.shape), node.shape[0]});
    }
    // In the node's own indices, two ways to the same elements look the same.
    if (const std::optional<IndexMap> own = IndexMap::of_view(reading.view, node.shape)) {
        reading.map = reading.map.then(*own);
        reading.view = Layout::row_major(node.shape);
    }
    for (const Known& known : known_) {
        if (known.reading.vertex == reading.vertex && known.reading.map == reading.map &&
            known.reading.view.same_as(reading.view)) {
            return known.step;
        }
    }
    const std::size_t weight_before = weight();
    const StepId step = node.form == Node::Form::patch  ? compute_patch(node, reading)
                        : node.form == Node::Form::call ? compute_call(node, reading)
                                                        : compute_elementwise(node, reading);
    if (step == no_step || stop_if_full(reading.vertex, step) == no_step) {
        return no_step;
    }
    known_.push_back({reading, step});
    if (reading.vertex != root_ && weight() - weight_before > heaviest_weight_) {
        heaviest_ = reading.vertex;
        heaviest_weight_ = weight() - weight_before;
    }
    return step;
}

StepId Draft::read_operand(const Node& node, const Array& operand, const Reading& reading) {
    const bool is_plain = reading.view.shape == node.shape && reading.view.is_dense();
    const std::optional<Layout> view =
        is_plain ? operand.layout() : compose(operand.layout(), reading.view);
    return view ? read(operand, *view, reading.map) : stop(reading.vertex, reshaped);
}

// The results of one call are nodes of their own, and share its step.
StepId Draft::compute_call(const Node& node, const Reading& reading) {
    StepId arguments = no_step;
    for (const Array& operand : node.operands) {
        const StepId value = read_operand(node, operand, reading);
        if (value == no_step) {
            return no_step;
        }
        arguments =
            add_once(Step{Step::Form::argument, operand.type(), 0, {value, arguments, no_step}});
    }
    Step call{Step::Form::call, DType::boolean, 0, {arguments, no_step, no_step}};
    call.function = node.function;
    return program_.add({Step::Form::result,
                         (*graph_)[reading.vertex].storage->type(),
                         node.result,
                         {add_once(call), no_step, no_step}});
}

StepId Draft::compute_elementwise(const Node& node, const Reading& reading) {
    const bool gathers = node.form == Node::Form::gather;
    Step step{node.operation != nullptr ? Step::Form::operation : Step::Form::cast,
              (*graph_)[reading.vertex].storage->type()};
    step.operation = node.operation;
    for (std::size_t i = 0; i < (gathers ? 1 : node.operands.size()); ++i) {
        step.operands[i] = read_operand(node, node.operands[i], reading);
        if (step.operands[i] == no_step) {
            return no_step;
        }
    }
    if (gathers) {
        const Array& source = node.operands[1];
        const VertexId table = Graph::id_of(source);
        if (source.is_deferred() && (*supply_)(table) != Supply::memory) {
            return stop(table, "a later step looks elements up in its result");
        }
        step.form = Step::Form::gather;
        step.source = static_cast<std::uint16_t>(program_.tables.size());
        program_.tables.push_back(
            {source.type(), table, source.offset(), source.storage().count()});
    } else if (step.form == Step::Form::cast &&
               program_.steps[step.operands[0]].type == step.type) {
        return step.operands[0];
    }
    return program_.add(step);
}

// The piece is read as if it went on beyond its box, and the base as if it had no hole.
StepId Draft::compute_patch(const Node& node, const Reading& reading) {
    if (reading.view.shape != node.shape || !reading.view.is_dense()) {
        return stop(reading.vertex, reshaped);
    }
    const Array& base = node.operands[0];
    const Array& piece = node.operands[1];
    const IndexMap place = *IndexMap::of_view(node.place, node.shape);
    std::vector<Stream> tests;
    for (std::size_t axis = 0; axis < node.shape.size(); ++axis) {
        Stream test = distance_into_box(node, place, axis);
        test.layout = reading.map.pull_back(test.layout, program_.shape);
        if (test.layout.highest() < 0 || test.layout.lowest() >= test.limit) {
            return read(base, base.layout(), reading.map);
        }
        if (test.layout.lowest() < 0 || test.layout.highest() >= test.limit) {
            tests.push_back(test);
        }
    }
    const StepId written = read(piece, piece.layout(), reading.map.then(into_piece(place)));
    if (tests.empty() || written == no_step) {
        return written;
    }
    const StepId kept = read(base, base.layout(), reading.map);
    if (kept == no_step) {
        return no_step;
    }
    StepId inside = no_step;
    for (const Stream& test : tests) {
        inside = add_once(test, inside);
    }
    return program_.add({Step::Form::choose, base.type(), 0, {inside, written, kept}});
}

StepId Draft::add_once(const Step& step) {
    const auto found = std::ranges::find_if(program_.steps, [&](const Step& other) {
        return other.form == step.form && other.operands == step.operands &&
               other.function == step.function;
    });
    return found != program_.steps.end() ? static_cast<StepId>(found - program_.steps.begin())
                                         : program_.add(step);
}

StepId Draft::add_once(const Stream& stream, StepId operand) {
    for (std::size_t id = 0; id < program_.steps.size(); ++id) {
        const Step& step = program_.steps[id];
        if (step.form != stream.use || step.operands[0] != operand) {
            continue;
        }
        const Stream& other = program_.streams[step.source];
        if (other.vertex == stream.vertex && other.limit == stream.limit &&
            other.layout.same_as(stream.layout)) {
            return static_cast<StepId>(id);
        }
    }
    return program_.add(stream, operand);
}

StepId Draft::add_constant(const Array& operand) {
    const VertexId vertex = Graph::id_of(operand);
    for (std::size_t id = 0; id < program_.steps.size(); ++id) {
        const Step& step = program_.steps[id];
        if (step.form == Step::Form::constant && program_.constants[step.source].vertex == vertex &&
            program_.constants[step.source].position == operand.offset()) {
            return static_cast<StepId>(id);
        }
    }
    program_.constants.push_back({Scalar(operand.type()), vertex, operand.offset()});
    return program_.add(Step{Step::Form::constant, operand.type(),
                             static_cast<std::uint16_t>(program_.constants.size() - 1)});
}

StepId Draft::stop(VertexId vertex, std::string_view reason) {
    obstacle_ = {vertex, reason};
    return no_step;
}

StepId Draft::stop_if_full(VertexId vertex, StepId step) {
    if (!is_full()) {
        return step;
    }
    const bool takes_heaviest =
        heaviest_ != no_vertex && (heaviest_weight_ >= least_weight_to_store || vertex == root_);
    return stop(takes_heaviest ? heaviest_ : vertex, too_large);
}

std::size_t Draft::weight() const {
    return program_.steps.size() + 2 * program_.streams.size();
}

bool Draft::is_full() const {
    // With so few, no rank makes the arguments too many, and counting them takes time.
    const std::size_t sources = program_.streams.size() + results_.size() + program_.tables.size() +
                                program_.constants.size() / 2;
    const bool has_few = (sources + 1) * (program_.shape.size() + 3) * 8 <= most_argument_bytes;
    return program_.steps.size() > most_steps ||
           (results_.size() > most_totals && program_.count(Step::Form::fold) > most_totals) ||
           (!has_few && argument_bytes(program_, results_.size() + 1) > most_argument_bytes);
}

}  // namespace pinion
