#include "array/graph/sameness.hpp"

#include <algorithm>
#include <cstring>

#include "array/graph/node.hpp"

namespace pinion {
namespace {

// `budget` counts down the nodes that may yet be compared.
bool are_same(const Array& a, const Array& b, int& budget) {
    if (a.type() != b.type() || a.shape() != b.shape()) {
        return false;
    }
    if (is_constant(a) && is_constant(b)) {
        return std::memcmp(a.host_bytes(), b.host_bytes(), size_of(a.type())) == 0;
    }
    if (!a.layout().same_as(b.layout())) {
        return false;
    }
    const Node* first = a.storage().node();
    const Node* second = b.storage().node();
    if (&a.storage() == &b.storage() || first == nullptr || second == nullptr) {
        return &a.storage() == &b.storage();
    }
    const auto are_same_operands = [&](const Array& one, const Array& other) {
        return are_same(one, other, budget);
    };
    return --budget > 0 && first->form == second->form && first->form != Node::Form::patch &&
           first->form != Node::Form::gather && first->shape == second->shape &&
           first->operation == second->operation && first->axes == second->axes &&
           first->function == second->function && first->result == second->result &&
           std::ranges::equal(first->operands, second->operands, are_same_operands);
}

}  // namespace

bool are_known_equal(const Array& a, const Array& b) {
    int budget = 64;
    return are_same(a, b, budget);
}

}  // namespace pinion
