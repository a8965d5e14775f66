#pragma once

#include "tcl/core/command.hpp"

namespace pinion::tcl {

/// Saves what a viewer's canvas shows, in the formats of a plot. Each of the `items` is one of:
///
///     image      {left top}     pixels
///     rectangle  {x1 y1 x2 y2}  colour
///     line       {x y ...}      colour width
///     text       {x baseline}   colour size text    (centred)
///
/// A colour is an integer, as 0xRRGGBB.
void save_snapshot(Tcl_Obj* name, double width, double height, Tcl_Obj* items,
                   const Options& options);

}  // namespace pinion::tcl
