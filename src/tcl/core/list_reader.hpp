#pragma once

// Reading numbers and nested lists of numbers.

#include <optional>

#include "array/array.hpp"
#include "tcl/core/object.hpp"

namespace pinion::tcl {

/// The number that a value is in its internal form, without looking at its text.
std::optional<Scalar> cached_number(const Tcl_Obj* object);

/// The number that a value is: an int64, a float64 or a complex128.
std::optional<Scalar> find_number(Tcl_Obj* object);

/// The array, in the lowest of VecTcl's types that holds all its elements. An item that is itself
/// an array keeps its type.
Array read_nested_lists(Tcl_Obj* object);

}  // namespace pinion::tcl
