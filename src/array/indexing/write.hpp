#pragma once

#include "array/core/array.hpp"

namespace pinion {

/// Writes `value` into the elements that the view `target` covers, now. They have one shape and
/// type. The caller owns the target's storage, and `value` does not read it.
void store(const Array& target, const Array& value);

/// A new array: `base`, with `piece` at `place`, which is a view into row-major elements of the
/// base's shape. This fuses.
Array patched(const Array& base, const Layout& place, const Array& piece);

/// Where to write `count` elements of `value`; null for the host. A store goes where the target is,
/// so that changing a part never moves the whole.
Device* device_for_store(const Array& target, std::int64_t count, const Array& value);

}  // namespace pinion
