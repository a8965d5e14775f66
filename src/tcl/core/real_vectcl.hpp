#pragma once

// Exchanging arrays with the real VecTcl 0.3, without text and without its headers. The arrays of
// any other version are left to go as lists.

#include "array/core/array.hpp"
#include "tcl/core/object.hpp"

namespace pinion::tcl {

bool is_vectcl_array(const Tcl_Obj* object);

/// A copy of the elements of a value for which `is_vectcl_array` holds.
Array copy_from_vectcl(const Tcl_Obj* object);

/// The number that such a value is, if it is a scalar of a type that VecTcl computes in.
std::optional<Scalar> vectcl_number(const Tcl_Obj* object);

/// A copy as one of VecTcl's arrays, if that is loaded and computes in the array's type; or null.
Obj copy_to_vectcl(const Array& array);

}  // namespace pinion::tcl
