#pragma once

// Between Tcl's values and the language's.

#include "lang/run/value.hpp"
#include "tcl/core/object.hpp"

namespace pinion::tcl {

Foreign foreign_of(Tcl_Obj* object);

/// A value that keeps its text: a Scalar only for a number that has none, and an Array only for
/// one that is deferred.
Value value_of(Tcl_Obj* object);

/// The same for the value that a variable has just given.
Value value_in_variable(Tcl_Interp* interp, Tcl_Obj* name, Tcl_Obj* object);

/// A deferred array is computed first.
Obj object_of(const Value& value);

/// The same, but a deferred array stays so.
Obj deferred_object_of(const Value& value);

}  // namespace pinion::tcl
