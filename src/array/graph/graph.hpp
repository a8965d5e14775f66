#pragma once

#include <span>
#include <vector>

#include "array/graph/node.hpp"

namespace pinion {

using VertexId = std::uint32_t;
inline constexpr VertexId no_vertex = ~VertexId{0};

/// A storage in a graph: a deferred one, or an input that deferred ones read.
struct Vertex {
    Storage* storage;
    /// Null for an input.
    const Node* node;
    /// How many operands in the graph view it.
    std::uint32_t readers = 0;
    /// Whether it must be in memory afterwards.
    bool is_output = false;
    /// Whether something outside the graph may still read it afterwards.
    bool is_held = false;

    /// Whether a kernel may overwrite it, once the graph has no more use for it.
    bool is_expendable() const { return !is_output && !is_held; }
};

/// All that some deferred arrays are computed from, with operands before their readers. It holds no
/// references, and lasts only until anything is computed.
///
/// This is the one place that looks at who holds a storage, and so allows work in place.
class Graph {
public:
    using Key = std::vector<std::int64_t>;

    /// The outputs are `roots`, and any wanted array that is computed on their way.
    explicit Graph(std::span<const Array> roots);

    VertexId size() const { return static_cast<VertexId>(vertices_.size()); }
    const Vertex& operator[](VertexId vertex) const { return vertices_[vertex]; }
    static VertexId id_of(const Array& operand) { return operand.storage().vertex(); }

    bool contains(const Storage& storage) const;
    bool uses_float64() const;
    /// Whether some write will copy a large array, because something outside still holds it.
    bool copies_to_write() const;

    /// Two graphs have equal keys if they differ only in their inputs' elements. One plan serves
    /// both.
    Key key() const;

private:
    void collect(std::span<const Array> roots);
    void add(Storage& storage);
    void find_holders();

    std::vector<Vertex> vertices_;
};

/// Below this, a second buffer costs less than finding out whether the first may be overwritten.
inline constexpr std::size_t least_reused_bytes = std::size_t{1} << 18;

}  // namespace pinion
