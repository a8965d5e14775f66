#include "array/graph/numbers.hpp"

#include <algorithm>

#include "array/graph/defer.hpp"
#include "array/operations/table.hpp"
#include "runtime/current_device.hpp"
#include "runtime/settings.hpp"

namespace pinion {
namespace {

constexpr std::size_t most_number_nodes = 12;

bool is_number_arithmetic(const Storage& storage) {
    const Node* node = storage.node();
    if (node == nullptr || storage.count() != 1) {
        return false;
    }
    return node->form == Node::Form::cast ||
           (node->form == Node::Form::operation &&
            rounds_alike(*node->operation, node->operands.back().type()));
}

DType number_type(DType type) {
    return Scalar(type).widened().type();
}

}  // namespace

bool rounds_alike(const Operation& operation, DType type) {
    const bool is_inexact =
        operation.rule == TypeRule::inexact || operation.rule == TypeRule::inexact_part;
    return !is_complex(type) && (!is_inexact || &operation == &op::sqrt);
}

std::optional<Array> pending_number(const Array& scalar) {
    Storage& storage = scalar.storage();
    // The type of a uint64's number depends on its value.
    if (storage.is_on_host() || scalar.type() == DType::uint64 || !is_enabled(Mechanism::numbers)) {
        return std::nullopt;
    }
    const DType type = number_type(scalar.type());
    if (storage.count() == 1 && scalar.type() == type) {
        return scalar;
    }
    const Device* device = storage.node() != nullptr ? find_current_device() : storage.device();
    if (device == nullptr || device != find_current_device() ||
        (needs_float64(type) && !device->info().has_float64) ||
        (storage.count() > 1 && !storage.lends_element())) {
        return std::nullopt;
    }
    return defer_cast(scalar, type).with_mark(Mark::scalar);
}

std::optional<Array> before_widening(const Array& number) {
    const Node* node = number.is_scalar() ? number.storage().node() : nullptr;
    const bool is_widened = node != nullptr && node->form == Node::Form::cast &&
                            number.storage().count() == 1 && node->operands[0].is_scalar() &&
                            node->operands[0].type() != DType::uint64 &&
                            number_type(node->operands[0].type()) == number.type();
    return is_widened ? std::optional(node->operands[0]) : std::nullopt;
}

std::optional<std::vector<Array>> sources_of_number(const Array& array) {
    if (!is_number_arithmetic(array.storage())) {
        return std::nullopt;
    }
    std::vector<Array> sources;
    std::vector<const Storage*> nodes{&array.storage()};
    for (std::size_t next = 0; next < nodes.size(); ++next) {
        if (next == most_number_nodes) {
            return std::nullopt;
        }
        for (const Array& operand : nodes[next]->node()->operands) {
            const Storage* storage = &operand.storage();
            const auto is_same = [&](const Array& source) {
                return &source.storage() == storage && source.offset() == operand.offset();
            };
            if (is_number_arithmetic(*storage)) {
                if (std::find(nodes.begin(), nodes.end(), storage) == nodes.end()) {
                    nodes.push_back(storage);
                }
            } else if (!storage->is_on_host() &&
                       std::none_of(sources.begin(), sources.end(), is_same)) {
                sources.push_back(operand);
            }
        }
    }
    return sources;
}

}  // namespace pinion
