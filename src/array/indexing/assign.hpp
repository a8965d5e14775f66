#pragma once

// Changing parts of arrays. No other array changes: the storage is reused only if nothing else
// needs it. On a device `target` becomes a deferred array, and its plan decides that. After a
// failure, `target` has the elements that it had.

#include "array/indexing/index.hpp"
#include "array/operations/operation.hpp"

namespace pinion {

/// `target[indices] = value`; with no indices, every element. The target widens if `value` has a
/// higher type. `value` is read in full first, and may overlap the target.
///
/// Move the indices and the value in: a copy that the caller keeps may hold the target's storage,
/// which then cannot be reused.
void assign(Array& target, std::vector<Index> indices, Array value);

/// `target[indices] = operation(target[indices], value)`. An element that is selected several times
/// is updated that many times.
void update(Array& target, std::vector<Index> indices, const Operation& operation, Array value);

/// `target[mask] = values[mask]`, where all three have one shape. It needs no compaction.
void assign_where(Array& target, const Array& mask, const Array& values);

}  // namespace pinion
