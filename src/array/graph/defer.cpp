#include "array/graph/defer.hpp"

#include <algorithm>

#include "array/core/index_map.hpp"
#include "array/core/placement.hpp"
#include "array/shape/views.hpp"

namespace pinion {
namespace {

// Translating a graph, and freeing it, take stack in proportion to its depth.
constexpr std::size_t deepest_graph = 200;

// Testing an index against a box takes kernel arguments in proportion to the square of the rank.
constexpr std::size_t most_box_axes = 6;

thread_local std::uint64_t nodes_made = 0;

Array defer(DType type, std::unique_ptr<Node> node) {
    check_work_size(node->shape);
    for (const Array& operand : node->operands) {
        const Storage& storage = operand.storage();
        if (storage.node() != nullptr && storage.node()->depth >= deepest_graph) {
            const Reason reason("the expression is too large for one kernel");
            evaluate(operand);
        }
        if (node->form != Node::Form::reduce) {
            const Node* below = storage.node();
            node->largest_source = std::max({node->largest_source, storage.count(),
                                             below != nullptr ? below->largest_source : 0});
        }
        if (const Node* below = storage.node()) {
            node->depth = std::max(node->depth, below->depth + 1);
            node->may_upload = node->may_upload || below->may_upload;
        } else if (storage.device() == nullptr && storage.count() > 1) {
            node->may_upload = true;
        }
    }
    node->serial = ++nodes_made;
    const Layout layout = Layout::row_major(node->shape);
    return {make_ref<Storage>(type, layout.size(), std::move(node)), layout};
}

// The shape in which a deferred array was first computed, before any reshaping.
const Shape& natural_shape(const Array& array) {
    const Node* node = array.storage().node();
    if (node == nullptr || !is_whole(array)) {
        return array.shape();
    }
    const bool is_elementwise =
        node->form == Node::Form::operation || node->form == Node::Form::cast;
    for (const Array& operand : node->operands) {
        if (is_elementwise && operand.is_deferred() && is_whole(operand)) {
            return natural_shape(operand);
        }
    }
    return node->shape;
}

std::unique_ptr<Node> make_patch(const Array& base, const Layout& place, const Array& piece) {
    auto node = std::make_unique<Node>(Node::Form::patch, base.shape());
    node->operands = {base, piece};
    node->place = place;
    return node;
}

std::unique_ptr<Node> make_elementwise(Node::Form form, const Shape& shape,
                                       std::span<const Array* const> operands) {
    auto node = std::make_unique<Node>(form, shape);
    node->operands.reserve(operands.size());
    for (const Array* operand : operands) {
        if (operand->is_scalar()) {
            node->operands.push_back(
                operand->view({shape, Strides::filled(shape.size(), 0), operand->offset()}));
        } else {
            node->operands.push_back(*operand);
        }
    }
    return node;
}

}  // namespace

Array defer_operation(const Operation& operation, DType type, const Shape& shape,
                      std::span<const Array* const> operands) {
    std::unique_ptr<Node> node = make_elementwise(Node::Form::operation, shape, operands);
    node->operation = &operation;
    return defer(type, std::move(node));
}

Array defer_call(const routine::FusedFunction& function, std::size_t result, DType type,
                 const Shape& shape, std::span<const Array* const> operands) {
    std::unique_ptr<Node> node = make_elementwise(Node::Form::call, shape, operands);
    node->function = &function;
    node->result = static_cast<std::uint16_t>(result);
    return defer(type, std::move(node));
}

Array defer_cast(const Array& array, DType type) {
    auto node = std::make_unique<Node>(Node::Form::cast, array.shape());
    node->operands.push_back(array);
    return defer(type, std::move(node));
}

Array defer_positions(std::int64_t count) {
    return defer(DType::int64, std::make_unique<Node>(Node::Form::position, Shape{count}));
}

Array defer_gather(const Array& source, const Array& offsets) {
    auto node = std::make_unique<Node>(Node::Form::gather, offsets.shape());
    node->operands = {offsets, source};
    return defer(source.type(), std::move(node));
}

Array defer_reduce(const Operation& operation, const Scalar& identity, const Array& array,
                   const Axes& axes, const Shape& kept) {
    auto node = std::make_unique<Node>(Node::Form::reduce, kept);
    node->operation = &operation;
    node->identity = identity;
    // When everything is folded, `flat` of a view that strides cannot flatten need not be stored.
    if (axes.size() == array.rank() && natural_shape(array) != array.shape()) {
        node->operands.push_back(array.view(Layout::row_major(natural_shape(array))));
        node->axes = all_axes(node->operands[0].rank());
    } else {
        node->operands.push_back(array);
        node->axes = axes;
    }
    return defer(array.type(), std::move(node));
}

Array defer_patch(const Array& base, const Layout& place, const Array& piece) {
    const std::optional<IndexMap> map = IndexMap::of_view(place, base.shape());
    const bool is_box = map && map->fills_box() && base.rank() <= most_box_axes;
    // The copies cost nothing unless they are needed: to write in place, a kernel needs the base in
    // row-major order, and may need the piece apart from it.
    std::unique_ptr<Node> node =
        make_patch(is_box || is_whole(base) ? base : defer_cast(base, base.type()), place,
                   &piece.storage() == &base.storage() ? defer_cast(piece, piece.type()) : piece);
    node->is_box = is_box;
    Array result = defer(base.type(), std::move(node));
    if (piece.size() == 1) {
        result.storage().continue_walk(base.storage());
    }
    return result.with_mark(base.mark());
}

Array defer_store(const Array& target, const Array& piece) {
    const Array all = target.view(Layout::row_major({target.storage().count()}));
    std::unique_ptr<Node> node = make_patch(all, target.layout(), piece);
    node->takes_base = true;
    return defer(target.type(), std::move(node));
}

}  // namespace pinion
