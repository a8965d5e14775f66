#pragma once

#include "lang/parse/syntax.hpp"

namespace pinion {

/// Finds what each loop reads from earlier passes, and the calls that the script makes. For a
/// `vproc`, also marks each mention of a local after which its value is not needed.
void analyse(Script& script);

}  // namespace pinion
