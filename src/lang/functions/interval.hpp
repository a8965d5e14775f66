#pragma once

#include "array/bins/histogram.hpp"
#include "lang/functions/function.hpp"

namespace pinion {

/// Two numbers.
template <>
Interval from_value(const Value& value);

}  // namespace pinion
