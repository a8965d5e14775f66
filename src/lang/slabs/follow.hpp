#pragma once

// What the language does in place of a call, a selection or a store while a tracker follows a slab.

#include <functional>

#include "array/indexing/index.hpp"
#include "lang/functions/function_table.hpp"
#include "scale/tracker.hpp"

namespace pinion::slabs {

using scale::Cut;
using scale::Tracker;

using Implementation = std::function<Value(const List& arguments)>;

/// Calls a function, or the operator that has its name, by its rule. Without one, it may not take
/// anything that comes from the slab. An operator has no `parameters`.
Value follow_call(Tracker& tracker, std::string_view name,
                  std::span<const Builtin::Parameter> parameters, const List& arguments,
                  const Implementation& implementation);

/// `base[indices]`.
Value follow_selection(Tracker& tracker, const Value& base, std::span<const Index> indices,
                       const Dialect& dialect);

/// What messages call a store.
inline constexpr std::string_view assignment = "an assignment";

/// The cut of `target` once `value` is stored in `target[indices]`; nothing if it will have none.
std::optional<Cut> cut_after_store(Tracker& tracker, const Value& target,
                                   std::span<const Index> indices, const Value& value);

}  // namespace pinion::slabs
