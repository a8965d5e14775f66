#pragma once

// Groups of the rows that have equal keys.

#include <span>

#include "array/core/array.hpp"

namespace pinion {

/// Groups are numbered from 0 by rising keys, and none is empty. All are int64 vectors.
struct Groups {
    /// For each row, its group.
    Array members;
    /// For each group, its first row and its number of rows.
    Array firsts;
    Array sizes;

    std::int64_t count() const { return sizes.size(); }
};

/// The keys are vectors of one length, and there is at least one. All NaNs count as one value.
Groups find_groups(std::span<const Array> keys);

}  // namespace pinion
