#include "array/graph/defer.hpp"

#include <algorithm>

#include "array/code/program.hpp"
#include "array/core/placement.hpp"
#include "array/shape/views.hpp"
#include "runtime/current_device.hpp"

namespace pinion {
namespace {

bool is_formula(const Array& array) {
    const Node* node = array.storage().node();
    return node != nullptr ? node->is_formula : is_constant(array);
}

Array defer(DType type, std::unique_ptr<Node> node) {
    constexpr std::size_t most_repeated_steps = 8;
    check_work_size(node->shape);
    const bool gathers = node->form == Node::Form::gather;
    const std::span<const Array> operands(node->operands.data(),
                                          gathers ? 1 : node->operands.size());
    node->complexity = make_room(operands);
    node->complexity += {.streams = gathers || operands.empty() ? 1U : 0U, .steps = 1};
    node->is_formula = !gathers && node->complexity.steps <= most_repeated_steps &&
                       std::all_of(operands.begin(), operands.end(), is_formula);
    const auto is_float64 = [](const Array& operand) { return needs_float64(operand.type()); };
    if (needs_float64(type) || std::any_of(operands.begin(), operands.end(), is_float64)) {
        node->float64_device = &current_device().info();
    }
    const Layout layout = Layout::row_major(node->shape);
    return {make_ref<Storage>(type, layout.size(), std::move(node)), layout};
}

std::unique_ptr<Node> make_node(Node::Form form, const Shape& shape) {
    auto node = std::make_unique<Node>();
    node->form = form;
    node->shape = shape;
    return node;
}

bool has_room(Complexity complexity, std::size_t rank) {
    complexity += {.streams = 2, .steps = 1};
    return complexity.fits_one_kernel(rank);
}

}  // namespace

bool Node::is_stranded() const {
    return float64_device != nullptr && !current_device().info().has_float64;
}

Array defer_operation(const Operation& operation, DType type, const Shape& shape,
                      std::span<const Array* const> operands) {
    std::unique_ptr<Node> node = make_node(Node::Form::operation, shape);
    node->operation = &operation;
    node->operands.reserve(operands.size());
    for (const Array* operand : operands) {
        node->operands.push_back(operand->is_scalar() ? stretch(*operand, shape) : *operand);
    }
    return defer(type, std::move(node));
}

Array defer_cast(const Array& array, DType type) {
    std::unique_ptr<Node> node = make_node(Node::Form::cast, array.shape());
    node->operands = {array};
    return defer(type, std::move(node));
}

Array defer_positions(std::int64_t count) {
    return defer(DType::int64, make_node(Node::Form::position, {count}));
}

Array defer_gather(const Array& source, const Array& offsets) {
    evaluate(source);
    std::unique_ptr<Node> node = make_node(Node::Form::gather, offsets.shape());
    node->operands = {offsets, source};
    return defer(source.type(), std::move(node));
}

Complexity complexity_of(const Array& array) {
    if (const Node* node = array.storage().node()) {
        // It may yet be computed on its own, and then be read as a stream.
        Complexity complexity = node->complexity;
        complexity.streams = std::max<std::size_t>(complexity.streams, 1);
        return complexity;
    }
    return is_constant(array) ? Complexity{.constants = 1} : Complexity{.streams = 1};
}

Complexity make_room(std::span<const Array> arrays) {
    Complexity bound;
    for (const Array& array : arrays) {
        bound += complexity_of(array);
    }
    if (arrays.empty() || has_room(bound, arrays[0].rank())) {
        return bound;
    }
    // The bound counts shared work once for each use, so count exactly before splitting.
    const Reason reason("the expression is too large for one kernel");
    while (true) {
        Program program(arrays[0].shape());
        const Array* largest = nullptr;
        for (const Array& array : arrays) {
            program.add(array);
        }
        for (const Array& array : arrays) {
            if (array.is_deferred() && (largest == nullptr || complexity_of(array).steps >
                                                                  complexity_of(*largest).steps)) {
                largest = &array;
            }
        }
        if (largest == nullptr || has_room(program.complexity(), arrays[0].rank())) {
            return program.complexity();
        }
        evaluate(*largest);
    }
}

}  // namespace pinion
