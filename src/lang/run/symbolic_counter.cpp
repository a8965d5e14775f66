#include "lang/run/symbolic_counter.hpp"

#include <algorithm>

#include "array/core/placement.hpp"
#include "array/graph/defer.hpp"
#include "array/operations/elementwise.hpp"

namespace pinion {
namespace {

// Offsets beyond this could overflow the ends of a range.
constexpr std::int64_t farthest_offset = std::int64_t{1} << 60;

constexpr std::int64_t most_masked = std::int64_t{1} << 17;

}  // namespace

SymbolicCounter::SymbolicCounter(std::int64_t value, SymbolicCounter*& active)
    : input_(value),
      number_(defer_cast(input_, DType::int64).with_mark(Mark::scalar)),
      active_(active),
      outer_(std::exchange(active, this)) {}

bool SymbolicCounter::is_unread(const Array& array) const {
    return &array.storage() == &number_.storage() && number_.is_deferred();
}

std::optional<std::int64_t> SymbolicCounter::offset_in(const Array& position) const {
    if (is_unread(position)) {
        return 0;
    }
    const Node* node = position.storage().node();
    if (node == nullptr || position.type() != DType::int64 ||
        (node->operation != &op::add && node->operation != &op::subtract) ||
        node->form != Node::Form::operation || !is_unread(node->operands[0]) ||
        !is_constant(node->operands[1])) {
        return std::nullopt;
    }
    const auto number = node->operands[1].item().as<std::int64_t>();
    if (number < -farthest_offset || number > farthest_offset) {
        return std::nullopt;
    }
    return node->operation == &op::add ? number : -number;
}

const Array* SymbolicCounter::position_in(const Array& vector, const Value& subscript) {
    const auto* position = subscript.get_if<Array>();
    if (position == nullptr || !position->is_scalar() || vector.rank() != 1 || vector.size() < 2 ||
        vector.mark() != Mark::none || capable_device(vector.type()) == nullptr) {
        return nullptr;
    }
    const std::optional<std::int64_t> offset = offset_in(*position);
    const auto value = input_.item().as<std::int64_t>();
    if (!offset || value < -*offset || value >= vector.size() - *offset) {
        return nullptr;
    }
    range_ = {std::max(range_.least, -*offset),
              std::min(range_.greatest, vector.size() - 1 - *offset)};
    return position;
}

std::optional<Array> SymbolicCounter::element_at(const Array& vector, const Value& subscript) {
    const Array* position = position_in(vector, subscript);
    if (position == nullptr) {
        return std::nullopt;
    }
    return defer_gather(vector, *position * vector.strides()[0]).with_mark(Mark::scalar);
}

std::optional<Array> SymbolicCounter::mask_for(const Array& vector, const Value& subscript) {
    // The mask covers all of the vector, which must be small, and should not leave the host for it.
    const bool suits = vector.size() <= most_masked && !vector.storage().is_on_host();
    const Array* position = suits ? position_in(vector, subscript) : nullptr;
    if (position == nullptr) {
        return std::nullopt;
    }
    return defer_positions(vector.size()) == *position;
}

}  // namespace pinion
