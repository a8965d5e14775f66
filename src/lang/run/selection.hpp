#pragma once

// `a[mask]` on a device. Compacting it would wait for its length, so it stays as the two arrays for
// as long as it can: through elementwise work, into a reduction, or back under the same mask.

#include <functional>

#include "array/indexing/index.hpp"
#include "array/operations/operation.hpp"
#include "lang/run/value.hpp"

namespace pinion {

/// `array[indices]` as a Selection, if that is a mask over all of an array on a device.
std::optional<Value> select_lazily(const Array& array, std::span<const Index> indices);

inline bool is_selection(const Value& value) {
    return value.get_if<SelectionPtr>() != nullptr;
}

// Each of these gives nothing, or false, where the selections must be compacted after all.

/// Elementwise work on selections with one mask, and on scalars.
std::optional<Value> map_selections(const List& operands,
                                    const std::function<Value(const List&)>& work);

/// The function of that name, with the selection as its only argument.
std::optional<Value> reduce_selection(std::string_view function, const Selection& selection);

/// `target[indices] = selection`, or an update by `operation`.
bool store_selection(Array& target, std::span<const Index> indices, const Operation* operation,
                     const Selection& selection);

}  // namespace pinion
