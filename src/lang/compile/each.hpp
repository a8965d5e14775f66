#pragma once

#include "lang/functions/callable.hpp"

namespace pinion::compile {

/// Applies a vproc of single values to each element of the operands, which broadcast. Several
/// results come as a list.
Value each(const Callable& function, const List& operands);

}  // namespace pinion::compile
