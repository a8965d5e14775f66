#pragma once

// Arrays as Tcl values.

#include "array/core/array.hpp"
#include "tcl/core/object.hpp"

namespace pinion::tcl {

/// A new Tcl value for the array, which is computed first if it is deferred.
Obj make_array(const Array& array);

/// The same, but the array stays deferred.
Obj make_deferred_array(const Array& array);

/// The array that a value is: one of ours, a number, or nested lists of numbers.
Array array_of(Tcl_Obj* object);

/// The array that a value was made as, whatever Tcl has used it as since; or null.
const Array* find_array(Tcl_Obj* object);

/// The same, only if the array is deferred.
const Array* find_deferred_array(Tcl_Obj* object);

/// As `array_of`, but gives the array that the value holds, or else one that it puts in `copy`.
/// For a plain number, sets `number` and gives null.
const Array* array_or_number(Tcl_Obj* object, Scalar& number, std::optional<Array>& copy);

/// A variable's value, after its read traces have run.
Obj read_variable(Tcl_Interp* interp, Tcl_Obj* name);

/// Changes the array in a variable, in place when the variable is its only holder.
///
/// Change `array()` and then call `commit`, which sets the variable and fires its write traces.
/// Run no script in between. Changing the elements needs `make_writable` or `assign` first.
class VariableUpdate {
public:
    VariableUpdate(Tcl_Interp* interp, Tcl_Obj* name);
    /// For a caller that has just read the variable, and hands over its one reference.
    VariableUpdate(Tcl_Interp* interp, Tcl_Obj* name, Obj value);

    Array& array() { return *array_; }

    /// Gives the variable's new value.
    Obj commit();

    /// In place of `commit`: gives the value, for the caller to set the variable to.
    Obj finish();

private:
    Tcl_Interp* interp_;
    Tcl_Obj* name_;
    /// The variable's value, when nothing else holds it.
    Obj reused_;
    std::optional<Array> copy_;
    Array* array_ = nullptr;
};

}  // namespace pinion::tcl
