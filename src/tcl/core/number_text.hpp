#pragma once

// Numbers as text that reads back exactly.

#include "array/core/scalar.hpp"
#include "tcl/core/object.hpp"

namespace pinion::tcl {

/// The most characters that a number of this type has.
std::size_t longest_number(DType type);

/// Writes the number in Tcl's notation, and gives the end of what it wrote.
char* print_number(char* out, const Scalar& number);

/// A plain Tcl number, or the text of a complex one.
Obj make_number(const Scalar& number);

}  // namespace pinion::tcl
