#pragma once

#include "lang/functions/function.hpp"

namespace pinion {

/// The `size` of a row that also has `element=`. An element given in its place is refused.
struct BoxSize : Dims {};

template <>
BoxSize from_value(const Value& value);

// The types of `size=` and `element=`.
using Size = std::optional<BoxSize>;
using Cells = std::optional<Array>;

}  // namespace pinion
