#pragma once

// Reading numbers and nested lists of numbers.

#include "array/core/array.hpp"
#include "tcl/core/object.hpp"

namespace pinion::tcl {

/// Sets `number` to an int64, a float64 or a complex128, if the value is a number; or to a uint64
/// that a float64 would round.
bool read_number(Tcl_Obj* object, Scalar& number);

/// The same, only if the value's internal form is a number already.
bool read_cached_number(Tcl_Obj* object, Scalar& number);

inline bool is_number(Tcl_Obj* object) {
    Scalar ignored(0);
    return read_number(object, ignored);
}

/// The array, in the lowest of VecTcl's types that holds all its elements, or else in uint64 if
/// that does. An item that is itself an array keeps its type.
Array read_nested_lists(Tcl_Obj* object);

/// What one item of a list adds to the list's array.
Array read_item(Tcl_Obj* item);

}  // namespace pinion::tcl
