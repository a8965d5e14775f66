#pragma once

// Telling text from numbers, which Tcl's values do not do by themselves.
//
// A list is text if an item is not a number, if one would lose something as a number, as 007 would,
// or if its first item is written in double quotes.

#include <functional>

#include "io/item.hpp"
#include "lang/run/value.hpp"
#include "tcl/core/object.hpp"

namespace pinion::tcl {

/// Whether the value is text that does not start with a number. This converts nothing.
bool starts_with_word(Tcl_Obj* item);

/// The array that a value is, or nothing if it is text.
std::optional<Array> numbers_in(const Value& value);

/// A list that stays text, whatever its items look like.
Obj make_text_list(std::span<const Obj> items);

/// The items of a list. Text is left in the form that it has.
std::vector<Obj> words_of(const Value& list);

/// The same, in Tcl's encoding or as UTF-8.
Texts texts_of(const Value& list);
Texts utf8_texts_of(const Value& list);

/// The same, but text that is known as a whole is that alone, even with spaces in it.
std::vector<Obj> words_among(const Value& list,
                             const std::function<bool(std::string_view)>& is_known);

}  // namespace pinion::tcl
