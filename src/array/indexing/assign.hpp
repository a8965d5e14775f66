#pragma once

// Changing parts of arrays. The storage is reused when `target` is its only holder, and otherwise
// replaced, so no other array changes. After a failure, `target` has the elements that it had.

#include <span>
#include <string_view>

#include "array/indexing/index.hpp"
#include "array/operations/operation.hpp"

namespace pinion {

/// Deferred arrays, oldest first, some of which read the target. A write computes them beforehand,
/// so that they let go of its storage, or else in its own kernel.
using Waiting = std::span<const Array>;

/// What a trace says of a kernel that computes them beforehand.
inline constexpr std::string_view overwrites_its_operand =
    "a later statement overwrites what it reads or gives";

/// `target[indices] = value`; with no indices, every element. The target widens if `value` has a
/// higher type. `value` is read in full first, and may overlap the target.
///
/// Move the indices and the value in: a copy that the caller keeps may hold the target's storage,
/// which then cannot be reused.
void assign(Array& target, std::vector<Index> indices, Array value, Waiting waiting = {});

/// `target[indices] = operation(target[indices], value)`. An element that is selected several times
/// is updated that many times.
void update(Array& target, std::vector<Index> indices, const Operation& operation, Array value,
            Waiting waiting = {});

/// Whether `update` of every element may as well give a new array, deferred like any other: the
/// kernel that computes it takes over the target's memory, and can do other work besides.
bool can_defer_update(const Array& target, const Operation& operation);

/// That array.
Array updated(const Array& target, const Operation& operation, const Array& value);

}  // namespace pinion
