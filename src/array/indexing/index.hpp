#pragma once

// Reading parts of arrays.

#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "array/core/array.hpp"
#include "base/error.hpp"

namespace pinion {

/// One end of a slice.
struct Bound {
    std::int64_t position;
    /// Whether -1 is the last position. Otherwise it is the one before the first.
    bool is_from_back;

    static Bound by_sign(std::int64_t position) { return {position, position < 0}; }
};

/// Both ends are included. A negative step walks down from `stop`.
struct Slice {
    std::optional<Bound> start;
    std::optional<Bound> stop;
    std::int64_t step = 1;
    /// Whether an empty slice may start just past the last position, or stop just before the first.
    bool may_adjoin = true;
};

/// An integer array selects along one axis; a `bool` array along as many as it has.
using Index = std::variant<std::int64_t, Slice, Array>;

/// The part that the indices select, from the first axis on. Only a single position drops its axis.
/// It is a view unless an index is an array.
Array select(const Array& array, std::span<const Index> indices);

/// Where a selection lies in an array's storage.
struct Region {
    /// The selection itself if `offsets` is absent; else the origin that they count from.
    Array view;
    std::optional<Array> offsets;
    /// Whether an element may be selected more than once.
    bool may_repeat = false;

    const Shape& shape() const { return offsets ? offsets->shape() : view.shape(); }

    /// `offsets`, or those of the view's own elements.
    Array all_offsets() const;
};

/// Checks the indices, on the device if need be. With a mask over several axes, `array` must be
/// dense.
Region locate(const Array& array, std::span<const Index> indices);

/// Checks positions along an axis, and gives them as int64 that count from its start.
Array resolve_indices(const Array& indices, std::size_t axis, std::int64_t extent);

Error index_error(std::int64_t index, std::size_t axis, std::int64_t extent);
Error bound_error(Bound bound, std::size_t axis, std::int64_t extent);
Error zero_step_error();
Error mask_or_positions_error();

bool has_index_array(std::span<const Index> indices);

/// The mask, if the indices are just one mask with the array's shape.
const Array* whole_mask(const Array& array, std::span<const Index> indices);

}  // namespace pinion
