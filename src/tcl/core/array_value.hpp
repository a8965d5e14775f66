#pragma once

// Arrays and sparse matrices as Tcl values.

#include "array/sparse/matrix.hpp"
#include "tcl/core/object.hpp"

namespace pinion::tcl {

struct HeldArray;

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

Obj make_sparse(const SparseMatrix& matrix);

/// The sparse matrix that a value was made as, or that its text describes; or null.
const SparseMatrix* find_sparse(Tcl_Obj* object);

/// What `find_array` finds, or what a list was read as; or null.
HeldArray* find_held(Tcl_Obj* object);

/// For VariableUpdate: makes a value's internal form the array that it stands for, and drops the
/// text of one whose array has changed.
void become_array(Tcl_Obj* object, HeldArray& held);
void note_changed_array(Tcl_Obj* object);

/// Whether making the array's text would be a cost that a user notices.
inline bool is_large(const Array& array) {
    return array.size() > 4096;
}

/// A large array or sparse matrix whose text Tcl would make for that of the value, which is that
/// array, or a list or a dict that holds it at some depth; or null.
const HeldArray* find_large_array(Tcl_Obj* object);

/// Such as "an array, float32 512x512".
std::string describe_held(const HeldArray& held);

/// If there is one, throws an error with that code, saying what was expected.
void refuse_large_array(Tcl_Obj* object, std::initializer_list<std::string_view> code,
                        std::string_view expected);

/// The same before a value is used as a dict, which needs no text but that of its keys.
void refuse_large_keys(Tcl_Obj* dict, std::initializer_list<std::string_view> code);

}  // namespace pinion::tcl
