#pragma once

#include <span>

#include "array/core/array.hpp"

namespace pinion {

/// Writes `value` into the elements that the view `target` covers. They have one shape and type.
/// The caller owns the target's storage, and `value` reads it through `target` itself or not at
/// all where the two overlap.
///
/// Its kernel may also compute some of the deferred arrays `alongside`, which do not read `target`.
void store(const Array& target, const Array& value, std::span<const Array> alongside = {});

/// Where to write `count` elements of `value`; null for the host. A store goes where the target is,
/// so that changing a part never moves the whole.
Device* device_for_store(const Array& target, std::int64_t count, const Array& value);

}  // namespace pinion
