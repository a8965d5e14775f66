#include "array/graph/graph.hpp"

#include <algorithm>
#include <bit>

namespace pinion {
namespace {

bool is_large(const Vertex& vertex) {
    return vertex.storage->bytes() >= least_reused_bytes;
}

bool has_outside_holder(const Vertex& vertex) {
    return vertex.storage->holders() > vertex.readers;
}

void append(Graph::Key& key, const Dims& dims) {
    key.push_back(static_cast<std::int64_t>(dims.size()));
    for (const std::int64_t value : dims) {
        key.push_back(value);
    }
}

void append(Graph::Key& key, const Node& node) {
    key.push_back(static_cast<std::int64_t>(node.form) * 2 + (node.takes_base ? 1 : 0));
    key.push_back(static_cast<std::int64_t>(std::bit_cast<std::intptr_t>(node.operation)));
    append(key, node.shape);
    if (node.form == Node::Form::reduce) {
        append(key, node.axes);
        append(key, node.operands[0].shape());
    } else if (node.form == Node::Form::call) {
        key.push_back(static_cast<std::int64_t>(std::bit_cast<std::intptr_t>(node.function)));
        key.push_back(node.result);
    } else if (node.form == Node::Form::patch) {
        append(key, node.place.shape);
        append(key, node.place.strides);
        key.push_back(node.place.offset);
    }
    for (const Array& operand : node.operands) {
        key.push_back(is_constant(operand) ? -1 - std::int64_t{Graph::id_of(operand)}
                                           : Graph::id_of(operand));
        key.push_back(operand.offset());
        append(key, operand.strides());
    }
}

}  // namespace

Graph::Graph(std::span<const Array> roots) {
    constexpr std::size_t usual_vertices = 32;
    vertices_.reserve(usual_vertices);
    collect(roots);
    find_holders();
}

// A storage remembers its place in the last graph that it was in, which may be this one.
bool Graph::contains(const Storage& storage) const {
    return storage.vertex() < size() && vertices_[storage.vertex()].storage == &storage;
}

void Graph::add(Storage& storage) {
    if (contains(storage)) {
        return;
    }
    storage.set_vertex(size());
    vertices_.push_back({.storage = &storage,
                         .node = storage.node(),
                         .is_output = storage.node() != nullptr && storage.is_wanted()});
}

void Graph::collect(std::span<const Array> roots) {
    for (const Array& root : roots) {
        if (root.is_deferred()) {
            add(root.storage());
            vertices_[id_of(root)].is_output = true;
        }
    }
    for (VertexId next = 0; next < size(); ++next) {
        if (const Node* node = vertices_[next].node) {
            for (const Array& operand : node->operands) {
                add(operand.storage());
                ++vertices_[id_of(operand)].readers;
            }
        }
    }
    // Inputs come first, as they were met.
    const auto rank = [](const Vertex& vertex) {
        return std::pair(vertex.node != nullptr ? vertex.node->serial : 0,
                         vertex.storage->vertex());
    };
    std::sort(vertices_.begin(), vertices_.end(),
              [&](const Vertex& a, const Vertex& b) { return rank(a) < rank(b); });
    for (VertexId id = 0; id < size(); ++id) {
        vertices_[id].storage->set_vertex(id);
    }
}

void Graph::find_holders() {
    // Overwriting a small input gains nothing, so it counts as held whoever holds it, and graphs
    // that differ only in that share a plan. The base of a patch that is no box is the exception:
    // it would have to be copied by a command of its own.
    for (Vertex& vertex : vertices_) {
        vertex.is_held = vertex.node == nullptr && !is_large(vertex);
        if (vertex.node != nullptr && vertex.node->form == Node::Form::patch &&
            !vertex.node->is_box) {
            vertices_[id_of(vertex.node->operands[0])].is_held = false;
        }
    }
    const auto may_have_dead_holder = [](const Vertex& vertex) {
        return vertex.is_expendable() && has_outside_holder(vertex);
    };
    if (std::any_of(vertices_.begin(), vertices_.end(), may_have_dead_holder)) {
        reclaim();
    }
    for (VertexId id = size(); id-- > 0;) {
        Vertex& vertex = vertices_[id];
        vertex.is_held = !vertex.is_output && (vertex.is_held || has_outside_holder(vertex));
        // A held array that is not stored stays deferred, and goes on needing its operands.
        if (vertex.is_held && vertex.node != nullptr && vertex.node->form != Node::Form::reduce) {
            for (const Array& operand : vertex.node->operands) {
                vertices_[id_of(operand)].is_held = true;
            }
        }
    }
}

bool Graph::uses_float64() const {
    return std::any_of(vertices_.begin(), vertices_.end(),
                       [](const Vertex& vertex) { return needs_float64(vertex.storage->type()); });
}

bool Graph::copies_to_write() const {
    return std::any_of(vertices_.begin(), vertices_.end(), [&](const Vertex& vertex) {
        const Node* node = vertex.node;
        return node != nullptr && node->form == Node::Form::patch && !node->takes_base &&
               is_large(vertex) && vertices_[id_of(node->operands[0])].is_held;
    });
}

Graph::Key Graph::key() const {
    constexpr std::size_t usual_words = 16;
    Key key;
    key.reserve(usual_words * size());
    for (const Vertex& vertex : vertices_) {
        const std::int64_t flags = (vertex.node != nullptr ? 4 : 0) + (vertex.is_output ? 2 : 0) +
                                   (vertex.is_held ? 1 : 0);
        key.push_back(static_cast<std::int64_t>(vertex.storage->type()) * 8 + flags);
        if (vertex.node != nullptr) {
            append(key, *vertex.node);
        } else {
            key.push_back(vertex.storage->count());
        }
    }
    return key;
}

}  // namespace pinion
