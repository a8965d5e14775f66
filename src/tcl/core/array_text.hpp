#pragma once

// Arrays as text and as lists.

#include <string>

#include "array/core/array.hpp"
#include "tcl/core/object.hpp"

namespace pinion::tcl {

/// Whether the array's text is a summary instead of its elements.
bool has_summary(const Array& array);

/// Whether reading the array's text would give the same type, shape, elements and mark.
bool text_is_faithful(const Array& array);

/// Nested lists of plain numbers, or a summary that is not a valid list.
std::string array_text(const Array& array);

/// Whether the text is such a summary.
bool is_summary(std::string_view text);

/// A plain Tcl number, or the text of a complex one.
Obj make_number(const Scalar& number);

/// Nested Tcl lists of plain numbers, whatever the array's size.
Obj make_nested_lists(const Array& array);

}  // namespace pinion::tcl
