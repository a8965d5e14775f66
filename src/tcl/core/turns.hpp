#pragma once

// Finds the lists that Tcl and Pinion take turns to change, and keeps a mirror of each.
//
// A list is read whole and registered at first, which makes it constant and costs nothing more.
// Once another comes that seems to be a later state of it, that one is mirrored instead. A wrong
// guess costs only time.

#include "tcl/core/list_mirror.hpp"

namespace pinion::tcl {

/// Notes that the value took the place of a list, and so may become one again.
void expect_turn(Tcl_Obj* object);

/// A new mirror of a list that has just been read as `array`, if it seems to be taking turns.
Ref<ListMirror> mirror_if_taking_turns(Tcl_Obj* list, const Array& array);

/// The value's mirror, brought up to date; or null.
Ref<ListMirror> current_mirror(Tcl_Obj* object);

/// The same for the value that a variable holds, which can be done without looking at every item.
Ref<ListMirror> current_mirror(Tcl_Interp* interp, Tcl_Obj* name, Tcl_Obj* value);

/// The mirror of a value that the caller has held since `current_mirror` gave it; or null.
ListMirror* known_mirror(Tcl_Obj* object);

void forget_mirror(Tcl_Obj* object);

/// Drops the mirrors of lists that no variable is known to hold, unless they are in use.
void sweep_mirrors();

/// Drops all the mirrors of this thread, which is about to end.
void close_mirrors();

}  // namespace pinion::tcl
