#pragma once

// The arguments that several functions of signals take, under SciPy's names.

#include <variant>

#include "lang/functions/function.hpp"
#include "signal/design/windows.hpp"
#include "signal/filter/convolution.hpp"

namespace pinion {

/// A name, with any parameter after it: "hann" or "kaiser 8".
template <>
signals::Window from_value(const Value& value);

/// That, or an array.
using WindowOrArray = std::variant<signals::Window, Array>;
template <>
WindowOrArray from_value(const Value& value);

template <>
signals::Overlap from_value(const Value& value);

template <>
signals::TrendKind from_value(const Value& value);

}  // namespace pinion
