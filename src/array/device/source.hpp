#pragma once

// The kernel generator.
//
// It writes the function `compute`, which runs a program on one slot, and the macros PARAMETERS
// and ARGUMENTS, which list what `compute` needs with a comma after each. A traversal in a `.cl`
// file calls it; fold.cl lists what else a program with folds gets.
//
// A file of helpers is included once for each type that uses it, with these macros:
//   T        the type; V, the vector of the traversal's width
//   U, R     the unsigned integer of its size; the type of a complex number's parts
//   M        the vector of signed integers of its size
//   SIZE     its size in bytes; SIGNED, 0 or 1
//   F(name)  the name with the type's suffix

#include "array/device/traversal.hpp"

namespace pinion {

/// Adds the generated code, and the helpers that it calls, to `defines`, which has macros.cl. The
/// helpers' names get `suffix`, for a kernel that is made of several programs.
void generate_source(Defines& defines, const Program& program, const Traversal& traversal,
                     std::string_view suffix);

}  // namespace pinion
