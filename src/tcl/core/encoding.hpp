#pragma once

// Text that crosses between Tcl and a driver, a file or the operating system.
//
// Tcl's own encoding is not UTF-8: it gives a zero two bytes, and Tcl 8.6 may give a character
// past U+FFFF six. And Tcl takes it on trust that a value's text is well formed.

#include "tcl/core/object.hpp"

namespace pinion::tcl {

/// Tcl's text as true UTF-8. Refuses a zero, at which C would cut it short.
std::string utf8_of(std::string_view text);

/// A value that Tcl can print, from bytes that should be UTF-8 but may be anything.
Obj make_text_from_utf8(std::string_view bytes);

/// Tcl's text in the encoding of paths, with none of `native_path_of`'s rules for file names.
std::string path_bytes_of(std::string_view text);

/// A value from a path as the operating system gives it.
Obj make_text_from_path(std::string_view path);

}  // namespace pinion::tcl
