#pragma once

// Arrays as text and as lists.

#include "array/core/array.hpp"
#include "tcl/core/object.hpp"

namespace pinion::tcl {

/// Whether reading the array's text is sure to give the same type, shape, elements and mark.
bool text_is_faithful(const Array& array);

/// Gives a value that has no text this one.
void set_text(Tcl_Obj* object, std::string_view text);

/// Gives a value that has no text the array's: nested lists of plain numbers, or else a summary.
void set_array_text(Tcl_Obj* object, const Array& array) noexcept;

/// A new value that is just that text.
Obj make_array_text(const Array& array);

/// Nested Tcl lists of plain numbers, whatever the array's size.
Obj make_nested_lists(const Array& array);

}  // namespace pinion::tcl
