#pragma once

// Between Tcl's values and the items of files.

#include "io/item.hpp"
#include "lang/run/value.hpp"
#include "tcl/core/object.hpp"

namespace pinion::tcl {

/// Members give a dict.
Value value_of_item(const Item& item);

/// Whether Tcl holds the value as a dict, or as a list of names and arrays.
bool is_dict(const Value& value);

/// Any value that Tcl can read as a dict, in order.
std::vector<std::pair<Obj, Value>> pairs_of(const Value& dict);

/// Text is one string, unless Tcl holds it as a list.
Item item_of(const Value& value, int depth = 0);

Members members_of(const Value& dict, int depth = 0);

}  // namespace pinion::tcl
